//! Seeding over the bridge.

use serde_json::Value;

use super::{
    DevServer,
    loose_json::{items, number, text},
};
use crate::{
    Error, ServerError,
    jobs::seed::{InventRows, Outcome, Records, Seed},
};

/// Only for Wheels 4: Wheels 3 ignores the mode and makes up rows.
pub fn run_files(server: &DevServer, job: &Seed) -> Result<Outcome, Error> {
    let environment = job.environment.as_deref().unwrap_or("development");
    let mut files = vec!["app/db/seeds.cfm".to_owned(), format!("app/db/seeds/{environment}.cfm")];
    files.retain(|file| server.app.root.join(file).is_file());
    if files.is_empty() {
        return Ok(Outcome { files, records: Vec::new() });
    }
    let answer = server.command("dbSeed", &[("mode", "convention"), ("environment", environment)])?;
    let results = items(&answer["results"]);
    // Early versions of Wheels 4 call this a success.
    if let Some(invalid) = results.iter().find(|result| result["action"] == "failed") {
        let (model, cause) = (text(&invalid["model"]), text(&invalid["errors"][0]["message"]));
        return Err(
            ServerError::Failed(format!("A {model} is not valid: {cause}. The other records were kept.")).into()
        );
    }
    let records = |result: &Value| Records {
        model: text(&result["model"]),
        created: (result["action"] == "created").into(),
        skipped: (result["action"] == "skipped").into(),
    };
    Ok(Outcome { files, records: results.iter().map(records).collect() })
}

/// With Wheels' own generator.
pub fn invent_rows(server: &DevServer, job: &InventRows) -> Result<Outcome, Error> {
    let (models, count) = (job.models.join(","), job.count.to_string());
    let answer = server.command("dbSeed", &[("mode", "generate"), ("models", &models), ("count", &count)])?;
    let Some(seeded) = answer["seeded"].as_array() else {
        return Err(ServerError::Unsupported("The bridge of this version of Wheels cannot seed.".into()).into());
    };
    if let Some(short) = seeded.iter().find(|entry| number(&entry["count"]) < job.count) {
        let (model, saved) = (text(&short["model"]), number(&short["count"]));
        let message =
            format!("Only {saved} of {count} made-up rows were saved for {model}; all that were saved are kept.");
        return Err(ServerError::Failed(format!("{message} {}", text(&short["error"])).trim().into()).into());
    }
    let records = |entry: &Value| Records { model: text(&entry["model"]), created: job.count, skipped: 0 };
    Ok(Outcome { files: Vec::new(), records: seeded.iter().map(records).collect() })
}
