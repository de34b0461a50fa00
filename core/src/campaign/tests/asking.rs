use super::*;

fn hill([x, y]: [f64; 2]) -> f64 {
    (-((x - 8.3).powi(2) + (y - 11.6).powi(2)) / 40.0).exp()
}

#[test]
fn a_part_of_the_domain_that_always_fails_takes_no_more_than_half_of_the_asks() {
    let (mut lab, mut failures) = (Lab::square(21), 0);
    for _ in 0..60 {
        let offer = lab.ask(1).suggestions.remove(0);
        let answer = match xy(&offer) {
            [x, _] if x > 13.0 => {
                failures += 1;
                json!({"suggestion": offer.id, "failed": "retry"})
            }
            site => json!({"suggestion": offer.id, "value": hill(site)}),
        };
        lab.tell(answer).unwrap();
    }
    assert!((1..=30).contains(&failures), "{failures}");
}

#[test]
fn a_point_that_failed_once_rests_for_four_readings() {
    let mut lab = Lab::square(11);
    let failed = lab.ask(1).suggestions.remove(0);
    lab.tell(json!({"suggestion": failed.id, "failed": "retry"}))
        .unwrap();
    let mut resting = Vec::new();
    for step in 0..5 {
        resting.push(lab.campaign.resting().len());
        lab.tell(json!({"point": {"x": f64::from(step) + 0.5, "y": 0.5}, "value": step}))
            .unwrap();
    }
    assert_eq!(resting, [1, 1, 1, 1, 0]);
}

#[test]
fn no_point_is_handed_out_that_could_not_be_told() {
    let mut lab = Lab::square(80);
    let fitted = lab.fitted();
    let reading = |cell: usize| json!({"point": {"x": cell / 80, "y": cell % 80}, "value": 1});
    let first: Vec<_> = (0..limits::OBSERVATIONS - 2).map(reading).collect();
    lab.tell(json!({ "observations": first })).unwrap();
    let mut ask = || {
        let proposal = lab
            .campaign
            .propose(ask_for(8), &fitted, lab.now, &AtomicBool::new(false));
        done(lab.accept(proposal))
    };

    let (last, after) = (ask(), ask());
    assert_eq!(
        (last.suggestions.len(), last.stop.reason),
        (2, Some(StopReason::Budget))
    );
    assert!(after.suggestions.is_empty());
    for offer in last.suggestions {
        lab.tell(json!({"suggestion": offer.id, "value": 1}))
            .unwrap();
    }
}

#[test]
fn only_the_picks_that_another_ask_took_are_made_again() {
    let mut lab = Lab::square(21);
    let alone: Vec<_> = Lab::square(21).ask(12).suggestions.iter().map(xy).collect();
    let plate = lab.propose(ask_for(12));
    let mut taken = vec![xy(&lab.ask(1).suggestions[0])];
    assert_eq!(taken[0], alone[0]);

    let Attempt::Again(rest) = lab.accept(plate) else {
        panic!("a point was handed out twice")
    };
    let second = lab.propose(rest);
    // The instrument is quicker again, and a spare pick stands in.
    taken.push(xy(&lab.ask(1).suggestions[0]));
    let sites: Vec<_> = done(lab.accept(second))
        .suggestions
        .iter()
        .map(xy)
        .collect();
    assert_eq!(sites.len(), 12);
    assert!(
        alone
            .iter()
            .all(|site| sites.contains(site) != taken.contains(site)),
        "{sites:?}"
    );
}

#[test]
fn a_cancelled_ask_chooses_nothing() {
    let mut lab = Lab::square(21);
    let proposal =
        lab.campaign
            .propose(ask_for(384), &lab.fitted(), lab.now, &AtomicBool::new(true));
    assert!(done(lab.accept(proposal)).suggestions.is_empty());
}
