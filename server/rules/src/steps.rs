//! The versions of Wheels that changed something which apps rely on.

use project::WheelsVersion;

pub const V1_3: WheelsVersion = WheelsVersion::new(1, 3, 0);
pub const V2: WheelsVersion = WheelsVersion::new(2, 0, 0);
pub const V2_1: WheelsVersion = WheelsVersion::new(2, 1, 0);
pub const V3: WheelsVersion = WheelsVersion::new(3, 0, 0);
pub const V4: WheelsVersion = WheelsVersion::new(4, 0, 0);
pub const V4_0_4: WheelsVersion = WheelsVersion::new(4, 0, 4);
pub const V4_0_6: WheelsVersion = WheelsVersion::new(4, 0, 6);
pub const V4_1: WheelsVersion = WheelsVersion::new(4, 1, 0);
pub const V4_2: WheelsVersion = WheelsVersion::new(4, 2, 0);
