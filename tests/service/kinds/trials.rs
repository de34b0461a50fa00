use super::*;

const SHMOO: &str = "V\\MHz,100,200,300\n0.7,P,F,F\n0.8,P,P,F\n0.9,P,P,P\n";

fn tester() -> Value {
    json!({"domain": grid(11), "type": "pass_fail", "seed": 1})
}

/// The least `y` that passes lies half a step under 2 + x / 2, rounded up.
fn passes(point: &Value) -> bool {
    let [x, y] = xy(point);
    y >= 2.0 + x / 2.0
}

#[test]
fn a_shmoo_is_a_prior_that_gives_the_domain_and_a_tell() {
    let server = TestServer::start();
    let seen = server
        .send("POST", "/v1/tables/inspect", SHMOO)
        .expect(200)
        .json();
    assert_eq!(
        [&seen["type"], &seen["preview"][1]["value"]],
        [&json!("pass_fail"), &json!(false)]
    );
    let form = |monotonic| {
        server.post_form(
            "/v1/campaigns",
            &[
                ("@prior", SHMOO),
                ("type", "pass_fail"),
                ("monotonic", monotonic),
            ],
        )
    };
    let campaign = server.created(form("V:increasing, MHz:decreasing"));
    let axes = &campaign.read("")["domain"]["axes"];
    assert_eq!(
        (column(axes, "name"), column(axes, "monotonic")),
        (json!(["V", "MHz"]), json!(["increasing", "decreasing"]))
    );
    assert_eq!(tell_file(&campaign, "", SHMOO)["stored"], 9);
    assert_eq!(
        stored(&campaign, "value"),
        json!([true, false, false, true, true, false, true, true, true])
    );

    assert!(
        form("V:up")
            .invalid_at("/monotonic")
            .contains("increasing or decreasing")
    );
    assert!(
        form("volts:increasing")
            .invalid_at("/monotonic")
            .contains("MHz")
    );
    let of_numbers = server.post_form(
        "/v1/campaigns",
        &[("@prior", SHMOO), ("threshold", "0.5"), ("side", "above")],
    );
    assert!(text(&of_numbers.problem(422)["detail"]).contains("pass_fail"));
}

#[test]
fn the_last_chip_guides_this_one_to_a_right_verdict_and_boundary() {
    let server = TestServer::start();
    let last = table("result", |point| {
        ["FAIL", "PASS"][usize::from(xy(point)[1] >= 3.0 + xy(point)[0] / 2.0)].to_owned()
    });
    let form = [
        ("@prior", last.as_str()),
        ("type", "pass_fail"),
        ("seed", "1"),
        ("monotonic", "y:increasing,x:decreasing"),
        ("require", r#"{"share_at_least": 0.3}"#),
    ];
    let campaign = server.created(server.post_form("/v1/campaigns", &form));
    let summary = measure_to_stop(&campaign, "value", |point| passes(point).into());
    assert_eq!(summary["verdict"], "pass", "{summary}");
    assert!(items(&stored(&campaign, "value")).len() < 100);
    assert!(wrong_share(&campaign.read("/map"), passes) < 0.1);

    let boundary = campaign.read("/boundary?along=y");
    let settings = numbers(&boundary["points"]["x"]);
    assert_eq!(settings.len(), 11);
    for (x, crossing) in settings.into_iter().zip(numbers(&boundary["crossing"])) {
        assert_abs_diff_eq!(crossing, (2.0 + x / 2.0).ceil() - 0.5, epsilon = 1.5);
    }
    assert_eq!(boundary["target"], json!(vec!["above"; 11]));
    let file = campaign.get("/boundary.csv?along=y").expect(200);
    assert_eq!(
        (file.text().lines().next(), file.text().lines().count()),
        (Some("x,y,lower,upper,target,sure"), 12)
    );
    assert_eq!(campaign.get("/boundary").problem(422)["parameter"], "along");
    check_it_travels(&server, &campaign, tester(), "value");
}

#[test]
fn a_trial_is_told_in_a_query_or_on_a_work_list_and_corrected() {
    let server = TestServer::start();
    let campaign = server.create(tester());
    for (x, word) in ["pass", "F", "1"].into_iter().enumerate() {
        tell_file(
            &campaign,
            &format!("?point.x={x}&point.y=0&value={word}"),
            "",
        );
    }
    let list = campaign
        .post("/ask?format=csv", json!({"count": 3}))
        .expect(200);
    let fill = |first: &str| {
        list.text()
            .replacen(",,,\n", &format!(",{first},,\n"), 1)
            .replacen(",,,\n", ",0,,\n", 1)
    };
    assert_eq!(tell_file(&campaign, "", &fill("Yes"))["skipped"], 1);
    assert_eq!(tell_file(&campaign, "", &fill("TRUE"))["already_stored"], 2);
    let conflict = &campaign.send("POST", "/tell", fill("no")).problem(409)["conflicts"][0];
    assert_eq!([&conflict["old"], &conflict["new"]], [true, false]);
    let path = format!("/observations/{}", text(&stored(&campaign, "id")[0]));
    campaign.patch(&path, json!({"value": false})).expect(200);
    assert_eq!(
        stored(&campaign, "value"),
        json!([false, false, true, true, false])
    );

    let changed = campaign
        .patch("", json!({"threshold": 0.75, "guess_rate": 0.5}))
        .expect(200)
        .json();
    assert_eq!(changed["guess_rate"], 0.5);
    assert!(
        numbers(&campaign.read("/map")["mean"])
            .iter()
            .all(|chance| (0.5..=1.0).contains(chance))
    );
}

#[test]
fn what_a_trial_cannot_be_is_refused_by_name() {
    let server = TestServer::start();
    for (pointer, more) in [
        ("/noise_sd", json!({"noise_sd": 0.1})),
        ("/value_scale", json!({"value_scale": "log"})),
        ("/threshold", json!({"guess_rate": 0.5})),
        (
            "/threshold",
            json!({"threshold": [0.2, 0.8], "side": "between"}),
        ),
    ] {
        server
            .post("/v1/campaigns", with(tester(), more))
            .invalid_at(pointer);
    }
    let (trials, plain) = (server.create(tester()), server.create(square(11)));
    let tell = |campaign: &Campaign, value: Value| {
        campaign
            .post("/tell", json!({"point": {"x": 0, "y": 0}, "value": value}))
            .invalid_at("/value")
    };
    assert!(tell(&trials, json!(0.7)).contains("true or false"));
    assert!(tell(&trials, json!("<1")).contains("true or false"));
    assert!(tell(&plain, json!(true)).contains("pass_fail"));
    assert_eq!(
        trials
            .send("POST", "/tell", "x,y,result\n0,0,P\n1,0,7\n")
            .problem(422)["row"],
        3
    );
    assert_eq!(stored(&trials, "value"), json!([]));
}
