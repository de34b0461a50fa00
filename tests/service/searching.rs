//! Names and tags, and the lists that they narrow.

use serde_json::{Value, json};

use crate::support::*;

const MAP: &str = "x,y,value\n0,0,1\n0,1,2\n1,0,3\n1,1,4\n";

fn labelled(name: &str, tags: &[&str]) -> Value {
    with(square(3), json!({"name": name, "tags": tags}))
}

fn names(client: &Client, path: &str) -> Value {
    column(&client.get(path).expect(200).json()["items"], "name")
}

fn a_list_is_narrowed_by_name_and_by_tags_in_any_case(database: Database) {
    let server = TestServer::on(&database);
    server.create(labelled("Größe 100%", &["Öxide", "lot 7"]));
    server.create(labelled("wafer_2", &["öxide"]));
    server.create(labelled("wafer 3", &["lot 7", "oxide rework"]));
    server.create(square(3));
    let found = |query: &str| names(&server, &format!("/v1/campaigns?{query}"));

    assert_eq!(found("name=WAFER"), json!(["wafer_2", "wafer 3"]));
    assert_eq!(found("name=GR%C3%96"), json!(["Größe 100%"]));
    assert_eq!(found("name=r_"), json!(["wafer_2"]));
    assert_eq!(found("name=%25"), json!(["Größe 100%"]));
    assert_eq!(found("tag=%C3%96XIDE"), json!(["Größe 100%", "wafer_2"]));
    assert_eq!(found("tag=lot+7,+%C3%B6xide"), json!(["Größe 100%"]));
    assert_eq!(found("tag=lot+7&name=wafer"), json!(["wafer 3"]));
    assert_eq!(found("tag=lot"), json!([]));
    assert_eq!(items(&found("tag=&name=")).len(), 4);
}

fn a_series_hands_on_its_tags_and_narrows_the_list(database: Database) {
    let server = TestServer::on(&database);
    server.create(labelled("alone", &["oxide"]));
    let series = |name, tag| server.post("/v1/series", labelled(name, &[tag])).json();
    let (oxide, _) = (series("thin", "oxide"), series("thick", "nitride"));
    let id = text(&oxide["id"]);
    for name in ["slot 1", "slot 2"] {
        let path = format!("/v1/series/{id}/campaigns");
        server.post(&path, json!({"name": name})).expect(201);
    }

    let found = |path: &str| names(&server, &format!("/v1/{path}"));
    assert_eq!(found("series?tag=oxide"), json!(["thin"]));
    assert_eq!(found("series?name=ick"), json!(["thick"]));
    assert_eq!(
        found("campaigns?tag=oxide"),
        json!(["alone", "slot 1", "slot 2"])
    );
    assert_eq!(
        found(&format!("campaigns?series={id}")),
        json!(["slot 1", "slot 2"])
    );
    assert_eq!(
        found(&format!("series/{id}/campaigns?name=2&under_way=true")),
        json!(["slot 2"])
    );
    let unknown = format!("/v1/campaigns?series={}", uuid::Uuid::nil());
    server.get(&unknown).problem(404);
}

on_both_databases!(
    a_list_is_narrowed_by_name_and_by_tags_in_any_case,
    a_series_hands_on_its_tags_and_narrows_the_list
);

#[test]
fn the_pages_of_a_narrowed_list_are_full_and_miss_nothing() {
    let server = TestServer::start();
    for number in 0..12 {
        let tag = if number % 4 == 3 { "rare" } else { "common" };
        server.create(labelled(&number.to_string(), &[tag]));
    }
    let first = server.get("/v1/campaigns?tag=rare&limit=2").json();
    assert_eq!(column(&first["items"], "name"), json!(["3", "7"]));
    let after = text(&first["next"]);
    let last = server.get(&format!("/v1/campaigns?tag=rare&limit=2&after={after}"));
    assert_eq!(column(&last.json()["items"], "name"), json!(["11"]));
    assert_eq!(last.json()["next"], Value::Null);
}

#[test]
fn tags_are_tidied_changed_and_exported() {
    let server = TestServer::start();
    let campaign = server.create(labelled("a", &[" Oxide ", "", "oxide", "7"]));
    assert_eq!(campaign.read("")["tags"], json!(["Oxide", "7"]));
    let renamed = campaign.patch("", json!({"name": "b"})).json();
    assert_eq!(renamed["tags"], json!(["Oxide", "7"]));

    let copy = server.send("POST", "/v1/campaigns/import", campaign.get("/export").body);
    assert_eq!(copy.json()["tags"], json!(["Oxide", "7"]));
    let cleared = campaign.patch("", json!({"tags": null})).expect(200);
    assert_eq!(cleared.json().get("tags"), None);
}

#[test]
fn tags_that_no_search_could_name_or_past_the_limits_are_refused() {
    let server = TestServer::start();
    let create = |tags: &[&str]| server.post("/v1/campaigns", labelled("a", tags));
    assert!(
        create(&["a", "b,c"])
            .invalid_at("/tags/1")
            .contains("comma")
    );
    assert!(
        create(&[&"é".repeat(51)])
            .invalid_at("/tags/0")
            .contains("50")
    );
    create(&[&"é".repeat(50)]).expect(201);
    assert_eq!(create(&["a"; 21]).problem(413)["pointer"], "/tags");
}

#[test]
fn a_form_takes_tags_as_they_are_typed_and_a_name_from_its_file() {
    let server = TestServer::start();
    let create = |path, file, more: &[(&str, &str)]| {
        let fields = [(file, MAP), ("threshold", "2"), ("side", "below")];
        let reply = server.post_form(path, &[&fields, more].concat());
        reply.expect(201).json()
    };
    for (typed, tags) in [
        ("7", json!(["7"])),
        ("lot 7, oxide,", json!(["lot 7", "oxide"])),
        (r#"["a", "b"]"#, json!(["a", "b"])),
    ] {
        let created = create("/v1/campaigns", "@prior", &[("tags", typed)]);
        assert_eq!((&created["tags"], text(&created["name"])), (&tags, "prior"));
    }
    let named = create("/v1/campaigns", "@prior", &[("name", "mine")]);
    assert_eq!(named["name"], "mine");
    assert_eq!(create("/v1/campaigns", "prior", &[])["name"], Value::Null);
    assert_eq!(create("/v1/series", "@history", &[])["name"], "history");
    let of_two = create("/v1/series", "@history", &[("@history", MAP)]);
    assert_eq!(of_two["name"], Value::Null);
}
