<web-app metadata-complete="true">
  <servlet>
    <servlet-name>lucee</servlet-name>
    <servlet-class>lucee.loader.servlet.jakarta.CFMLServlet</servlet-class>
    <init-param>
      <param-name>lucee-server-directory</param-name>
      <param-value>${catalina.base}</param-value>
    </init-param>
    <load-on-startup>1</load-on-startup>
  </servlet>
  <servlet-mapping>
    <servlet-name>lucee</servlet-name>
    <url-pattern>/wheelslsp/index.cfm/*</url-pattern>
  </servlet-mapping>
</web-app>
