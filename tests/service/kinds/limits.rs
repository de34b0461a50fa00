use super::*;

/// The hill, on an instrument that reads from 0.2 to 0.8.
fn clipped(point: &Value) -> Value {
    match hill(point) {
        ..0.2 => json!("<0.20"),
        0.8.. => json!(">0.8"),
        value => json!(value),
    }
}

#[test]
fn a_limit_comes_back_as_it_was_told_by_every_way_in() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    campaign.tell(json!({"point": {"x": 0, "y": 0}, "value": "<0.20"}));
    tell_file(&campaign, "?point.x=1&point.y=0&value=%3E1.5E+00", "");
    let file = "x;y;value\n2;0;≤ 0.10\n3;0;< 0,25\n4;0;0,5\n";
    tell_file(&campaign, "", file);
    assert_eq!(
        stored(&campaign, "value"),
        json!(["<0.20", ">1.5E+00", "≤ 0.10", "<0.25", 0.5])
    );
    assert_eq!(
        tell_file(&campaign, "?duplicates=skip", file)["already_stored"],
        3
    );
    // A number is another reading than the limit of the same size.
    assert_eq!(
        tell_file(&campaign, "", "x,y,value\n3,0,0.25\n")["stored"],
        1
    );
    let path = format!("/observations/{}", text(&stored(&campaign, "id")[4]));
    assert_eq!(
        campaign
            .patch(&path, json!({"value": ">0.5"}))
            .expect(200)
            .json()["history"][0]["value"],
        0.5
    );
    check_it_travels(&server, &campaign, square(11), "value");
}

#[test]
fn a_non_detect_without_its_limit_is_refused_and_never_left_out() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    for path in ["/tell", "/priors"] {
        let problem = campaign
            .send("POST", path, "x,y,value\n0,0,0.4\n5,5,ND\n")
            .problem(422);
        assert!(
            text(&problem["detail"]).contains("Write the limit"),
            "{problem}"
        );
        assert_eq!(
            (&problem["row"], &problem["choices"]),
            (&json!(3), &Value::Null)
        );
    }
    assert_eq!(
        campaign
            .send("POST", "/tell?point.x=0&point.y=0&value=%3CLOD", "")
            .problem(422)["parameter"],
        "value"
    );
    assert_eq!(stored(&campaign, "value"), json!([]));
}

#[test]
fn a_clipped_prior_and_clipped_readings_stop_on_a_right_map() {
    let server = TestServer::start();
    let (prior, spec) = (
        table("height", |point| cell(&clipped(point))),
        square(11).to_string(),
    );
    let campaign =
        server.created(server.post_form("/v1/campaigns", &[("@prior", &prior), ("spec", &spec)]));
    assert_eq!(campaign.read("")["priors"][0]["count"], 121);
    measure_to_stop(&campaign, "value", clipped);
    let map = campaign.read("/map");
    assert!(wrong_share(&map, |point| hill(point) > 0.5) < 0.05);
    // Had the limits been taken for numbers, nothing would lie far beyond them.
    assert!(numbers(&map["mean"]).iter().any(|&mean| mean < 0.1));
    let crossings = numbers(&campaign.read("/boundary?along=x&slice=y:6")["crossing"]);
    assert_abs_diff_eq!(crossings[..], [1.1, 7.5], epsilon = 0.5);
}
