//! Which jobs a dev server can do, and how.

use serde::de::IgnoredAny;

use super::{DevServer, migrate, seed, specs};
use crate::jobs::compile::Compile;
use crate::jobs::connect::Connect;
use crate::jobs::describe_tables::DescribeTables;
use crate::jobs::drop_tables::DropTables;
use crate::jobs::find_losses::FindLosses;
use crate::jobs::migrate::Migrate;
use crate::jobs::migration_lock::MigrationLock;
use crate::jobs::rename_system_tables::RenameSystemTables;
use crate::jobs::run_specs::RunSpecs;
use crate::jobs::seed::{InventRows, Seed};
use crate::jobs::set_stamp::SetStamp;
use crate::{Error, Job, ServerError};

/// A job that may be asked of a dev server.
pub trait ServerJob: Job {
    /// The same work, as far as the official bridge can do it.
    fn run_on(&self, _: &DevServer, _: &mut dyn FnMut(Self::Event)) -> Result<Self::Output, Error> {
        Err(ServerError::Unsupported("A dev server cannot do this.".into()).into())
    }
}

impl ServerJob for Compile<'_> {}

impl ServerJob for Connect {}

impl ServerJob for DescribeTables {}

impl ServerJob for MigrationLock {}

impl ServerJob for SetStamp {}

impl ServerJob for DropTables {
    /// The bridge cannot list the tables, so the outcome names none.
    fn run_on(&self, _: &DevServer, _: &mut dyn FnMut(Self::Event)) -> Result<Self::Output, Error> {
        Ok(Default::default())
    }
}

impl ServerJob for FindLosses {
    fn run_on(&self, server: &DevServer, _: &mut dyn FnMut(Self::Event)) -> Result<Self::Output, Error> {
        server.tables_at_risk(&self.statements)
    }
}

impl ServerJob for Migrate {
    fn run_on(&self, server: &DevServer, on_event: &mut dyn FnMut(Self::Event)) -> Result<Self::Output, Error> {
        migrate::take(server, &self.steps, on_event)
    }
}

impl ServerJob for RenameSystemTables {
    fn run_on(&self, server: &DevServer, _: &mut dyn FnMut(Self::Event)) -> Result<Self::Output, Error> {
        migrate::rename_system_tables(server, self.dry_run)
    }
}

impl ServerJob for RunSpecs {
    fn run_on(&self, server: &DevServer, on_event: &mut dyn FnMut(Self::Event)) -> Result<Self::Output, Error> {
        specs::run(server, self, on_event).map(|()| IgnoredAny)
    }
}

impl ServerJob for Seed {
    fn run_on(&self, server: &DevServer, _: &mut dyn FnMut(Self::Event)) -> Result<Self::Output, Error> {
        seed::run_files(server, self)
    }
}

impl ServerJob for InventRows {
    fn run_on(&self, server: &DevServer, _: &mut dyn FnMut(Self::Event)) -> Result<Self::Output, Error> {
        seed::invent_rows(server, self)
    }
}
