//! The jars that make up the engine, each with its size and hash.

/// The driver calls a few of Lucee's internals, so a new version needs the whole test suite.
pub const LUCEE_VERSION: &str = "7.0.2.106-RC";
const TOMCAT_VERSION: &str = "11.0.29";

pub struct Jar {
    pub group: &'static str,
    pub artifact: &'static str,
    pub version: &'static str,
    pub bytes: u64,
    pub sha256: &'static str,
}

impl Jar {
    pub fn file_name(&self) -> String {
        format!("{}-{}.jar", self.artifact, self.version)
    }

    pub fn path_in_repository(&self) -> String {
        format!("{}/{}/{}/{}", self.group.replace('.', "/"), self.artifact, self.version, self.file_name())
    }
}

pub const SERVER: [Jar; 5] = [
    Jar {
        group: "org.lucee",
        artifact: "lucee",
        version: LUCEE_VERSION,
        bytes: 65_208_894,
        sha256: "6f5dffc09a9d8748069cb291f466465020d76e46450b65594493032c0e3d6f8a",
    },
    Jar {
        group: "org.apache.tomcat.embed",
        artifact: "tomcat-embed-core",
        version: TOMCAT_VERSION,
        bytes: 3_708_366,
        sha256: "45302cad046c8b8c51ba80b34f2a01d1c75a66792587c3ac5e8fda9ff8abf837",
    },
    Jar {
        group: "org.apache.tomcat",
        artifact: "tomcat-jsp-api",
        version: TOMCAT_VERSION,
        bytes: 73_156,
        sha256: "fc1db6d37418417a589766b3c6db9de374330af266c9e24b52f8ca81da60584d",
    },
    Jar {
        group: "org.apache.tomcat",
        artifact: "tomcat-el-api",
        version: TOMCAT_VERSION,
        bytes: 97_861,
        sha256: "b29f048dc5262e13dd4c2aa1939c0050c3da077650854fb9fbfd16725926c438",
    },
    Jar {
        group: "org.xerial",
        artifact: "sqlite-jdbc",
        version: "3.50.3.0",
        bytes: 14_346_720,
        sha256: "a3f53a2aa15ae9425a9e793bbe9c8e5288febeb4b65ef5c1a4e80d4c2045cf08",
    },
];

/// The agent changes classes with this.
pub const ASM: Jar = Jar {
    group: "org.ow2.asm",
    artifact: "asm",
    version: "9.8",
    bytes: 126_113,
    sha256: "876eab6a83daecad5ca67eb9fcabb063c97b5aeb8cf1fca7a989ecde17522051",
};

/// Compiles the agent.
pub const COMPILER: Jar = Jar {
    group: "org.eclipse.jdt",
    artifact: "ecj",
    version: "3.38.0",
    bytes: 3_285_717,
    sha256: "97c566b120009c203a2fc8b291f4a9adbc171cf1ccb70f06f6b4e1828c00ce8e",
};

/// Lucee's PDF extension needs this bundle and lacks it. A server downloads it at its first `<cfdocument>`.
pub const PDF_LOGGING: Jar = Jar {
    group: "commons-logging",
    artifact: "commons-logging",
    version: "1.2",
    bytes: 61_829,
    sha256: "daddea1ea0be0f56978ab3006b8ac92834afeefbd9b7e4e6316fca57df0fa636",
};

/// One release for each of H2's file formats.
const H2: [Jar; 4] = [
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "1.3.172",
        bytes: 1_549_098,
        sha256: "6ca30e38ccaa0c6f4264ef013327ef9ba5303f4be3d8fdbce0c3ae6451178c1e",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "1.4.200",
        bytes: 2_303_679,
        sha256: "3ad9ac4b6aae9cd9d3ac1c447465e1ed06019b851b893dd6a8d76ddb6d85bca6",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "2.1.214",
        bytes: 2_543_012,
        sha256: "d623cdc0f61d218cf549a8d09f1c391ff91096116b22e2475475fce4fbe72bd0",
    },
    Jar {
        group: "com.h2database",
        artifact: "h2",
        version: "2.3.232",
        bytes: 2_651_157,
        sha256: "8dae62d22db8982c3dcb3826edb9c727c5d302063a67eef7d63d82de401f07d3",
    },
];

pub const ORACLE: Jar = Jar {
    group: "com.oracle.database.jdbc",
    artifact: "ojdbc11",
    version: "23.26.4.0.0",
    bytes: 8_828_929,
    sha256: "df977e9291499cd4ceee7d577462c285987dd2ad0216637c0865eb98956a9e6e",
};

/// The engine starts without these. `agent/Drivers.java` asks for each by its name.
pub const DRIVERS: [(&str, &Jar); 5] =
    [("h2.1.3", &H2[0]), ("h2.1.4", &H2[1]), ("h2.2.1", &H2[2]), ("h2.2.3", &H2[3]), ("oracle", &ORACLE)];
