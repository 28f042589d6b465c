//! JSON from SAOS: a page of its dump, or a single record.

use serde_json::Value;

/// Every judgment in the file, wherever it stands.
pub fn judgments(value: &Value) -> Vec<&Value> {
    match value {
        _ if is_judgment(value) => vec![value],
        Value::Array(items) => items.iter().flat_map(judgments).collect(),
        Value::Object(fields) => fields.values().flat_map(judgments).collect(),
        _ => Vec::new(),
    }
}

fn is_judgment(value: &Value) -> bool {
    value.get("courtType").is_some() && value.get("courtCases").is_some()
}

/// Takes out the judgments that `is_unwanted`.
pub fn remove(value: &mut Value, is_unwanted: &impl Fn(&Value) -> bool) {
    match value {
        _ if is_judgment(value) && is_unwanted(value) => *value = Value::Null,
        _ if is_judgment(value) => {}
        Value::Array(items) => {
            items.iter_mut().for_each(|item| remove(item, is_unwanted));
            items.retain(|item| !item.is_null());
        }
        Value::Object(fields) => fields.values_mut().for_each(|field| remove(field, is_unwanted)),
        _ => {}
    }
}

/// The portal's id of a judgment, or else one made of SAOS's own.
pub fn id_of(judgment: &Value) -> String {
    let portal_id = judgment["source"]["judgmentId"].as_str().filter(|_| judgment["courtType"] == "COMMON");
    portal_id.map_or_else(|| format!("saos_{}", judgment["id"]), Into::into)
}
