<Server port="-1">
  <Service name="Catalina">
    <Connector address="127.0.0.1" port="${wheelslsp.port}"/>
    <Engine name="Catalina" defaultHost="localhost">
      <Host name="localhost" appBase="none" autoDeploy="false" deployOnStartup="false">
        <Valve className="org.apache.catalina.valves.rewrite.RewriteValve"/>
        <Context path="" docBase="${wheelslsp.webroot}" ignoreAnnotations="true">
          <JarScanner scanClassPath="false"/>
        </Context>
      </Host>
    </Engine>
  </Service>
</Server>
