//! Settings that a rebuild keeps.

use ciyi_base::{Error, Job, Result};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

/// Settings as an entry stores them.
pub(crate) fn to_map(settings: &impl Serialize) -> Map<String, Value> {
    match serde_json::to_value(settings) {
        Ok(Value::Object(map)) => map,
        _ => Map::new(),
    }
}

/// The settings that one command has kept from the entries that it rebuilds.
#[derive(Default)]
pub(crate) struct Kept {
    flags: Vec<String>,
}

impl Kept {
    /// Each setting as it is given or, if it is not, as it is stored or, failing that, its default.
    pub fn resolve<S: Default + Serialize + DeserializeOwned>(
        &mut self,
        given: &impl Serialize,
        stored: Option<&Map<String, Value>>,
    ) -> Result<S> {
        let given = to_map(given);
        let mut settings = to_map(&S::default());
        for (name, value) in &mut settings {
            let given = given.get(name).filter(|given| !given.is_null());
            let stored = stored.and_then(|stored| stored.get(name));
            if let Some(given) = given {
                *value = given.clone();
            } else if let Some(stored) = stored.filter(|&stored| stored != value) {
                *value = stored.clone();
                self.add(flag(name, stored));
            }
        }
        serde_json::from_value(settings.into()).map_err(|error| {
            Error::invalid(format!(
                "the stored settings cannot be read ({error}); start from the defaults with --defaults"
            ))
        })
    }

    fn add(&mut self, flag: String) {
        if !self.flags.contains(&flag) {
            self.flags.push(flag);
        }
    }

    /// Tells the user of those that are not the defaults.
    pub fn report(&self, job: &Job) {
        if !self.flags.is_empty() {
            job.warn(format!(
                "keeping the stored settings {}; --defaults forgets them",
                self.flags.join(" ")
            ));
        }
    }
}

/// A setting as it would be typed.
fn flag(name: &str, value: &Value) -> String {
    let name = name.replace('_', "-");
    match value {
        Value::Bool(_) => format!("--{name}"),
        Value::String(text) => format!("--{name} {text}"),
        // A rate is an f32, whose digits as an f64 were never typed.
        Value::Number(number) if number.is_f64() => {
            format!("--{name} {}", number.as_f64().unwrap_or_default() as f32)
        }
        _ => format!("--{name} {value}"),
    }
}
