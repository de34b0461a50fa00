use super::*;

#[test]
fn one_file_is_a_prior_of_each_outcome_and_the_map_is_joint() {
    let server = TestServer::start();
    let prior = table("Zinc (mg/kg),lead", |point| {
        format!(
            "{},{}",
            cell(&assay(point)["zinc"]),
            cell(&assay(point)["lead"])
        )
    });
    let outcomes = metals()["outcomes"].to_string();
    let form = [
        ("@prior", prior.as_str()),
        ("outcomes", &outcomes),
        ("seed", "1"),
    ];
    let campaign = server.created(server.post_form("/v1/campaigns", &form));
    let state = campaign.read("");
    assert_eq!(
        [&state["axes"], &state["priors"][0]["outcomes"]],
        [&json!(["x", "y"]), &json!(["lead", "zinc"])]
    );
    let summary = measure_to_stop(&campaign, "values", assay);
    // By hand: zinc holds in seven columns of eleven.
    assert_abs_diff_eq!(
        summary["outcomes"]["zinc"]["target_share"]
            .as_f64()
            .unwrap(),
        7.0 / 11.0,
        epsilon = 0.02
    );
    assert!(wrong_share(&campaign.read("/map"), is_clean) < 0.05);
    let predicted = campaign
        .post(
            "/predict",
            json!({"points": [{"x": 4, "y": 6}, {"x": 10, "y": 0}]}),
        )
        .expect(200)
        .json();
    assert_eq!(
        [&predicted["limiting"], &predicted["class"]],
        [&json!(["lead", "zinc"]), &json!(["outside", "outside"])]
    );
    check_it_travels(&server, &campaign, metals(), "values");

    campaign
        .patch("", json!({"require": {"share_at_least": 0.9}}))
        .expect(200);
    campaign.read("/map");
    assert_eq!(campaign.read("")["summary"]["verdict"], "fail");
}

#[test]
fn a_file_of_one_value_is_told_which_outcome_it_is_of() {
    let server = TestServer::start();
    let (file, spec) = (
        table("ppm", |point| cell(&assay(point)["zinc"])),
        metals().to_string(),
    );
    let form = |more: &[(&str, &str)]| {
        server.post_form(
            "/v1/campaigns",
            &[&[("@prior", file.as_str()), ("spec", &spec)], more].concat(),
        )
    };
    assert_eq!(
        column(&form(&[]).problem(422)["choices"], "value"),
        json!(["lead", "zinc"])
    );
    let campaign = server.created(form(&[
        ("outcome", "zinc"),
        ("@prior", &file),
        ("prior.2.outcome", "lead"),
    ]));
    campaign
        .send("POST", "/priors?outcome=lead", &file)
        .expect(201);
    assert_eq!(
        column(&campaign.read("")["priors"], "outcomes"),
        json!([["zinc"], ["lead"], ["lead"]])
    );
    tell_file(&campaign, "?outcome=zinc", "y\\x,1,2,3\n0,10,<20,\n");
    tell_file(
        &campaign,
        "?point.x=5&point.y=5&values.lead=%3C20&values.zinc=4",
        "",
    );
    assert_eq!(
        stored(&campaign, "values"),
        json!([{"zinc": 10.0}, {"zinc": "<20"}, {"lead": "<20", "zinc": 4.0}])
    );
}

#[test]
fn a_work_list_is_completed_as_each_result_comes_in() {
    let server = TestServer::start();
    let outcomes = r#"[{"name": "lead", "threshold": 60, "side": "below"}, {"name": "=grows", "type": "pass_fail"}]"#;
    let form = [
        ("@candidates", "x,y,lead\n0,0,Ada\n1,5,Bo\n4,2,Cy\n"),
        ("axes", "x,y"),
        ("outcomes", outcomes),
    ];
    let campaign = server.created(server.post_form("/v1/campaigns", &form));
    let list = campaign
        .post("/ask?format=csv", json!({"count": 2}))
        .expect(200);
    assert_eq!(
        list.text().lines().next(),
        Some("suggestion,x,y,label_lead,lead,'=grows,failed")
    );
    let fill = |rows: [&str; 2]| {
        rows.iter().fold(list.text().to_owned(), |list, row| {
            list.replacen(",,,\n", &format!(",{row},\n"), 1)
        })
    };
    assert_eq!(
        tell_file(&campaign, "", &fill(["<5,", "70,F"]))["stored"],
        2
    );
    let told = tell_file(&campaign, "", &fill(["<5,P", "70,F"]));
    assert_eq!([&told["corrected"], &told["already_stored"]], [1, 1]);
    campaign
        .send("POST", "/tell", fill(["6,P", "70,F"]))
        .problem(409);
    let path = format!("/observations/{}", text(&stored(&campaign, "id")[1]));
    campaign
        .patch(&path, json!({"values": {"lead": null}}))
        .expect(200);
    assert_eq!(
        stored(&campaign, "values"),
        json!([{"lead": "<5", "=grows": true}, {"=grows": false}])
    );
}

#[test]
fn a_slip_is_flagged_with_its_outcome() {
    let server = TestServer::start();
    let campaign = server.create(metals());
    let mut told = Vec::from_iter(
        points()
            .iter()
            .take(30)
            .map(|point| json!({"point": point, "values": assay(point)})),
    );
    told[7]["values"]["zinc"] = json!(900);
    campaign.tell_all(told);
    let slip = &campaign.read("/observations")["items"][7];
    assert_eq!(
        [&slip["checked_outcome"], &slip["suspect"]],
        [&json!("zinc"), &json!(true)]
    );
    // The other readings of zinc run from 0 to 100.
    assert!(
        (0.0..100.0).contains(&slip["expected"].as_f64().unwrap()),
        "{slip}"
    );
}

#[test]
fn what_several_outcomes_cannot_take_is_refused_by_name() {
    let server = TestServer::start();
    server
        .post("/v1/campaigns", with(metals(), json!({"threshold": 3})))
        .invalid_at("/threshold");
    let campaign = server.create(metals());
    for (pointer, entry) in [
        ("/value", json!({"value": 3})),
        ("/values/tin", json!({"values": {"tin": 3}})),
        ("/sd", json!({"values": {"lead": 3}, "sd": 1})),
    ] {
        campaign
            .post("/tell", with(entry, json!({"point": {"x": 0, "y": 0}})))
            .invalid_at(pointer);
    }
    let misspelt = campaign
        .send("POST", "/tell", "x,y,lead,zink\n0,0,3,4\n")
        .problem(422);
    assert!(text(&misspelt["detail"]).contains("zink"), "{misspelt}");
    assert_eq!(stored(&campaign, "values"), json!([]));
}
