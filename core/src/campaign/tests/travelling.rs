use super::*;

/// A line of 101 sites, on which a step takes as long as a reading.
fn line() -> Lab {
    let axes = json!([{"name": "x", "min": 0, "max": 100, "step": 1}]);
    let travel = json!({"speed": {"x": 1}, "reading_seconds": 1});
    Lab::of(json!({"domain": {"axes": axes}, "threshold": 0.5, "side": "above", "travel": travel}))
}

fn ask_as(lab: &mut Lab, client: &str, count: usize) -> Vec<Offer> {
    let ask = Ask::new(count, Some(client.to_owned()), true).unwrap();
    done(lab.accept(lab.propose(ask))).suggestions
}

fn x(offer: &Offer) -> f64 {
    json!(offer.point["x"]).as_f64().unwrap()
}

#[test]
fn each_client_is_where_its_own_latest_suggestion_or_reading_was() {
    let mut lab = line();
    let at = |lab: &Lab, client| {
        lab.campaign
            .whereabouts(Some(client), &[])
            .map(|point| point[0])
    };
    assert_eq!(at(&lab, "left"), None);
    lab.tell(json!({"point": {"x": 7}, "value": 1})).unwrap();
    assert_eq!(at(&lab, "left"), Some(7.0));

    let (left, right) = (ask_as(&mut lab, "left", 2), ask_as(&mut lab, "right", 1));
    assert_eq!(at(&lab, "left"), Some(x(&left[1])));
    for offer in [&left[1], &left[0], &right[0]] {
        lab.tell(json!({"suggestion": offer.id, "value": 0}))
            .unwrap();
    }
    lab.tell(json!({"point": {"x": 99.5}, "value": 1})).unwrap();
    assert_eq!(at(&lab, "left"), Some(x(&left[0])));
    assert_eq!(at(&lab, "right"), Some(x(&right[0])));
}

#[test]
fn a_batch_from_the_end_of_a_line_never_turns_back() {
    let mut lab = line();
    for site in [50, 0, 100] {
        lab.tell(json!({"point": {"x": site}, "value": f64::from(site) / 100.0}))
            .unwrap();
    }
    let route: Vec<f64> = ask_as(&mut lab, "stage", 8).iter().map(x).collect();
    assert!(
        route.len() == 8 && route.is_sorted_by(|a, b| a > b),
        "{route:?}"
    );
}

#[test]
fn a_patch_changes_or_drops_travel_and_may_not_strand_its_axis() {
    let lab = line();
    let patched = |patch: Value| {
        let patch = Patch::from_json(patch.to_string().as_bytes()).unwrap();
        let (definition, _) = lab.campaign.definition().patched(&patch, &[])?;
        Ok::<_, Refusal>(json!(definition.settings())["travel"].clone())
    };
    let faster = json!({"speed": {"x": 9.0}, "reading_seconds": 0.5});
    assert_eq!(patched(json!({"travel": faster})).unwrap(), faster);
    assert_eq!(patched(json!({"travel": null})).unwrap(), Value::Null);
    assert_eq!(patched(json!({"budget": 9})).unwrap()["speed"]["x"], 1.0);
    let renamed = json!({"domain": {"axes": [{"name": "t", "min": 0, "max": 1}]}});
    let refusal = patched(renamed).unwrap_err();
    assert_eq!(refusal.context.pointer.as_deref(), Some("/travel/speed/x"));
}
