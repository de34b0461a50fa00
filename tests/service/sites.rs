//! Units, outlines and reference systems, and the GIS forms of a map. `tests/clients/gis.py` reads
//! those with GDAL and GEOS.

use serde_json::{Value, json};

use crate::support::*;

const OUTLINE: &str = r#"{"type": "Feature", "properties": {"owner": "Müller"}, "geometry":
    {"type": "Polygon", "coordinates": [[[0, 0, 9], [8, 0, 9], [8, 3, 9], [0, 3, 9], [0, 0, 9]]]}}"#;

fn prior() -> String {
    let rows = (0..121).map(|cell| format!("{},{},{}\n", cell / 11, cell % 11, cell / 11));
    rows.fold("x,y,lead\n".to_owned(), |table, row| table + &row)
}

fn create(server: &Client, more: &[(&str, &str)]) -> Reply {
    let prior = prior();
    let usual = [("@prior", &*prior), ("threshold", "4.5"), ("side", "above")];
    server.post_form("/v1/campaigns", &[&usual, more].concat())
}

fn an_outline_units_and_a_crs_come_from_a_form_and_survive_an_export(database: Database) {
    let server = TestServer::on(&database);
    let marked = format!("\u{feff}{OUTLINE}");
    let fields = [
        ("@region", &*marked),
        ("crs", "epsg:28992"),
        ("axis_units", "x:m, y:m"),
        ("require", r#"{"share_at_most": 0.1}"#),
        ("smallest_feature", "2"),
    ];
    let campaign = server.created(create(&server, &fields));
    let state = campaign.read("");
    let domain = &state["domain"];
    assert_eq!(domain["crs"], "EPSG:28992");
    assert_eq!(column(&domain["axes"], "unit"), json!(["m", "m"]));
    assert_eq!(
        domain["region"]["geojson"],
        OUTLINE.parse::<Value>().unwrap()
    );
    assert_eq!(state["cell_count"], 9 * 4);
    assert_eq!(
        (&state["require"], &state["smallest_feature"]),
        (&json!({"share_at_most": 0.1}), &json!(2.0))
    );

    // From halfway between x = 4 and 5 to the outline at 8, and 3 high.
    let regions = campaign.read("/regions");
    assert_eq!(
        (&regions["area"], &regions["area_unit"]),
        (&json!(10.5), &json!("m²"))
    );
    let copy = server.created(server.send(
        "POST",
        "/v1/campaigns/import",
        campaign.get("/export").text(),
    ));
    assert_eq!(copy.read("")["domain"], *domain);
    assert_eq!(copy.read("/regions")["features"], regions["features"]);

    let mut moved = with(domain.clone(), json!({"crs": "EPSG:32631", "region": null}));
    moved["axes"][1]["unit"] = json!("s");
    campaign.patch("", json!({"domain": moved})).expect(200);
    let regions = campaign.read("/regions");
    assert_eq!(
        (&regions["area"], &regions["area_unit"]),
        (&json!(66.0), &json!("m·s"))
    );
    assert_eq!(
        regions["crs"]["properties"]["name"],
        "urn:ogc:def:crs:EPSG::32631"
    );
}
on_both_databases!(an_outline_units_and_a_crs_come_from_a_form_and_survive_an_export);

#[test]
fn a_faulty_site_is_refused_with_its_cause() {
    let server = TestServer::start();
    let elsewhere = r#"{"type": "Polygon", "coordinates": [[[155000, 463000], [155100, 463000], [155100, 463100]]]}"#;
    for (field, cause) in [
        (("@region", "<kml/>"), "must be GeoJSON"),
        (("@region", elsewhere), "nothing is reprojected"),
        (("crs", "28992"), "such as EPSG:28992"),
        (("axis_units", "mm"), "as in x:mm,y:mm"),
        (("axis_units", "x:mm,z:mm"), "`z:mm`"),
        (("axis_units", "x:mm,x:m"), "two units"),
        (("axis_units", "x:"), "1 to 32 characters"),
    ] {
        let problem = create(&server, &[field]).problem(422);
        assert!(text(&problem["detail"]).contains(cause), "{problem}");
    }
    assert_eq!(server.get("/v1/campaigns").json()["items"], json!([]));
}

#[test]
fn a_lower_probability_takes_in_more_cells() {
    let server = TestServer::start();
    let campaign = server.create(square(11));
    campaign.tell_all(readings(12, hill));
    let chances = numbers(&campaign.read("/map")["probability"]);
    let areas = [0.05, 0.95].map(|least| {
        let count = chances.iter().filter(|&&chance| chance >= least).count();
        let regions = campaign.read(&format!("/regions?probability={least}"));
        assert_eq!(regions["area"], count as f64);
        count
    });
    assert!(areas[0] > areas[1], "{areas:?}");
    for wrong in ["5", "-0.1", "NaN", "likely"] {
        let refused = campaign.get(&format!("/regions?probability={wrong}"));
        assert_eq!(refused.problem(422)["parameter"], "probability");
    }
}

#[test]
fn gis_forms_take_a_slice_and_an_etag_and_say_what_they_cannot_show() {
    let server = TestServer::start();
    let mut domain = grid(4);
    let axes = domain["axes"].as_array_mut().unwrap();
    axes.insert(0, json!({"name": "layer", "values": ["top", "deep"]}));
    let campaign = server.create(with(square(4), json!({"domain": domain})));
    for path in ["/regions", "/map.tif"] {
        let refused = campaign.get(path).problem(422);
        assert!(text(&refused["detail"]).contains("slice=layer:LEVEL"));
        let path = format!("{path}?slice=layer:deep");
        let tag = campaign.get(&path).expect(200).header("etag").to_owned();
        campaign
            .with_header("If-None-Match", &tag)
            .get(&path)
            .expect(304);
    }
    let whole = campaign.read("/regions?slice=layer:deep&probability=0");
    assert_eq!(
        (&whole["area"], &whole["slice"]),
        (&json!(16.0), &json!({"layer": "deep"}))
    );
    let line = campaign.get("/regions?slice=layer:top,y:1").problem(422);
    assert!(text(&line["detail"]).contains("along a line"));

    let uneven =
        json!({"axes": [{"name": "x", "values": [0, 1, 5]}, {"name": "y", "values": [0, 1]}]});
    let campaign = server.create(with(square(4), json!({"domain": uneven})));
    assert!(text(&campaign.get("/map.tif").problem(422)["detail"]).contains("evenly spaced"));
}

#[test]
fn pictures_show_the_units() {
    let server = TestServer::start();
    let campaign = server.created(create(&server, &[("axis_units", "x:mm"), ("unit", "µs")]));
    let picture = campaign.get("/map.svg?layer=mean");
    for words in [
        "x (mm)",
        "y",
        "Target: above 4.5 µs",
        "estimated value (µs)",
    ] {
        assert!(
            picture.text().contains(&format!(">{words}</text>")),
            "{words}"
        );
    }
}
