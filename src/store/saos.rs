//! JSON from SAOS: a page of its dump, or a single record.
//!
//! One such file holds many rulings, so the store must know its shape to withdraw one of them.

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
            for item in items.iter_mut() {
                remove(item, is_unwanted);
            }
            items.retain(|item| !item.is_null());
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                remove(field, is_unwanted);
            }
        }
        _ => {}
    }
}

/// The portal's id of a judgment, or else one made of SAOS's own.
pub fn id_of(judgment: &Value) -> String {
    match judgment["source"]["judgmentId"].as_str() {
        Some(portal_id) if judgment["courtType"] == "COMMON" => portal_id.to_owned(),
        _ => format!("saos_{}", judgment["id"]),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_judgment_is_found_and_removed_wherever_it_stands() {
        let judgment = |id: u32| json!({"id": id, "courtType": "SUPREME", "courtCases": []});
        let mut dump = json!({"pages": [{"items": [judgment(1), judgment(2)]}], "data": judgment(3)});
        remove(&mut dump, &|judgment| id_of(judgment) != "saos_2");
        assert_eq!(judgments(&dump), [&judgment(2)]);
    }
}
