//! The store's behaviour, written once and run on both databases.

use std::sync::Arc;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde_json::{Value, json};
use strandline::campaign::{
    self, Ask, Campaign, Definition, Fitted, Imported, Intent, Progress, Records, Statements,
};
use strandline::store::{Among, Lease, Owner, RequestKey, Store, StoreError};
use uuid::Uuid;

use crate::support::{Database, square};

const LEASE: Duration = Duration::from_secs(60);

/// Declares async tests that take a [`Store`], each for both databases.
macro_rules! store_tests {
    ($(async fn $name:ident($store:ident: Store) $body:block)+) => {$(
        fn $name(database: Database) {
            tokio::runtime::Runtime::new().unwrap().block_on(async {
                let $store = Store::connect(&database.url).await.unwrap();
                $body
                $store.close().await;
            });
        }
        on_both_databases!($name);
    )+};
}

fn new_campaign() -> Imported {
    let draft = campaign::Draft::from_json(square(3).to_string().as_bytes()).unwrap();
    let (definition, parts) = Definition::create(draft, &[], None).unwrap();
    Imported {
        campaign: Campaign::new(Uuid::now_v7(), definition.into(), 1, Records::default()),
        parts,
        progress: Vec::new(),
    }
}

async fn create(store: &Store) -> Campaign {
    let whole = new_campaign();
    let session = store.stage(&whole, Timestamp::now()).await.unwrap();
    session.commit().await.unwrap();
    whole.campaign
}

fn told(campaign: &Campaign, body: Value) -> Campaign {
    let mut next = campaign.successor();
    let statements = Statements::from_json(body.to_string().as_bytes()).unwrap();
    next.tell(statements, Intent::default(), Timestamp::now())
        .unwrap();
    next
}

fn reading(value: f64) -> Value {
    json!({"point": {"x": 1, "y": 1}, "value": value})
}

async fn save(store: &Store, campaign: Campaign) -> Campaign {
    let mut session = store.write().await.unwrap();
    session.save(&campaign).await.unwrap();
    session.commit().await.unwrap();
    campaign
}

async fn stored_values(store: &Store, id: Uuid, since: i64) -> Vec<f64> {
    let records = store
        .read()
        .await
        .unwrap()
        .records_since(id, since)
        .await
        .unwrap();
    records
        .observations
        .iter()
        .map(|observation| observation.measurement.number)
        .collect()
}

fn fit(campaign: &Campaign) -> Fitted {
    Fitted::compute(Arc::new(campaign.clone()), None, None).unwrap()
}

fn progress(campaign: &Campaign) -> Progress {
    fit(campaign).progress()
}

async fn claim(store: &Store) -> Option<Lease> {
    store.claim(LEASE).await.unwrap()
}

store_tests! {
    async fn numbers_and_text_come_back_bit_for_bit(store: Store) {
        let values = [-0.0, 0.1 + 0.2, 5e-324, 1.234_567_890_123_456_7e149];
        let note = json!({"note": "nul \u{0} and 温度"});
        let rows = values.map(|value| crate::support::with(reading(value), json!({"metadata": note})));
        let campaign = save(&store, told(&create(&store).await, json!({"observations": rows}))).await;

        let records = store.read().await.unwrap().records_since(campaign.id(), 0).await.unwrap();
        let stored: Vec<_> = records.observations.iter().map(|old| &old.measurement).collect();
        let bits: Vec<_> = stored.iter().map(|old| old.number.to_bits()).collect();
        assert_eq!(bits, values.map(f64::to_bits));
        assert_eq!(stored[0].notes.metadata.as_ref().unwrap().get(), note.to_string());
    }

    async fn only_what_changed_is_read_again(store: Store) {
        let many: Vec<_> = (0..250).map(|index| reading(index.into())).collect();
        let first = save(&store, told(&create(&store).await, json!({"observations": many}))).await;
        let second = save(&store, told(&first, reading(-1.0))).await;

        assert_eq!(stored_values(&store, first.id(), first.version().sequence).await, [-1.0]);
        let all: Vec<_> = (0..250).map(f64::from).chain([-1.0]).collect();
        assert_eq!(stored_values(&store, second.id(), 0).await, all);
    }

    async fn a_dropped_transaction_stores_nothing(store: Store) {
        let campaign = create(&store).await;
        let mut session = store.write().await.unwrap();
        session.save(&told(&campaign, reading(1.0))).await.unwrap();
        drop(session);

        let head = store.write().await.unwrap().lock(campaign.id()).await.unwrap().unwrap();
        assert_eq!(head.version(), campaign.version());
        assert!(stored_values(&store, campaign.id(), 0).await.is_empty());
    }

    async fn of_writers_that_arrive_together_only_those_that_commit_leave_a_trace(store: Store) {
        let mut campaigns = Vec::new();
        for _ in 0..9 {
            campaigns.push(create(&store).await);
        }
        let write = async |(index, campaign): (usize, &Campaign)| {
            let mut session = store.write().await.unwrap();
            session.save(&told(campaign, reading(1.0))).await.unwrap();
            if index % 3 != 0 {
                session.commit().await.unwrap();
                assert_eq!(stored_values(&store, campaign.id(), 0).await, [1.0]);
            }
        };
        futures_util::future::join_all(campaigns.iter().enumerate().map(write)).await;

        let mut counts = Vec::new();
        for campaign in &campaigns {
            counts.push(stored_values(&store, campaign.id(), 0).await.len());
        }
        assert_eq!(counts, [0, 1, 1, 0, 1, 1, 0, 1, 1]);
    }

    async fn a_snapshot_does_not_see_later_writes(store: Store) {
        let campaign = create(&store).await;
        let mut snapshot = store.snapshot().await.unwrap();
        snapshot.head(campaign.id()).await.unwrap();
        save(&store, told(&campaign, reading(1.0))).await;

        assert!(snapshot.records_since(campaign.id(), 0).await.unwrap().observations.is_empty());
        drop(snapshot);
        assert_eq!(stored_values(&store, campaign.id(), 0).await, [1.0]);
    }

    async fn a_suggestion_counts_as_open_until_its_lease_ends(store: Store) {
        let (campaign, now) = (create(&store).await, Timestamp::now());
        let proposal = campaign.propose(Ask::new(2, None, true).unwrap(), &fit(&campaign), now, &Default::default());
        let mut next = campaign.successor();
        next.accept(proposal, now).unwrap();
        save(&store, next).await;

        for (days, open) in [(6, 2), (8, 0)] {
            let later = now + SignedDuration::from_hours(24 * days);
            let status = store.read().await.unwrap().status(campaign.id(), later).await.unwrap();
            assert_eq!(status.unwrap().open_suggestions, open);
        }
    }

    async fn a_leased_campaign_goes_to_no_other_worker(store: Store) {
        let campaign = create(&store).await;
        let claims = futures_util::future::join_all((0..8).map(|_| claim(&store))).await;

        let claimed: Vec<_> = claims.iter().flatten().map(|lease| lease.campaign).collect();
        assert_eq!(claimed, [campaign.id()]);
    }

    async fn a_fit_that_a_request_waits_for_comes_first(store: Store) {
        let (older, awaited) = (create(&store).await, create(&store).await);
        assert!(store.claim_awaited(LEASE).await.unwrap().is_none());
        store.await_fit(awaited.id(), 1).await.unwrap();

        let (first, second) = (claim(&store).await.unwrap(), claim(&store).await.unwrap());
        assert_eq!((first.campaign, first.is_awaited), (awaited.id(), true));
        assert_eq!((second.campaign, second.is_awaited), (older.id(), false));
    }

    async fn a_worker_that_lost_its_lease_cannot_publish(store: Store) {
        let campaign = create(&store).await;
        let lapsed = store.claim(Duration::ZERO).await.unwrap().unwrap();
        let current = claim(&store).await.unwrap();

        let late = store.publish(&lapsed, &progress(&campaign), "late").await;
        assert!(matches!(late, Err(StoreError::LeaseLost)));
        store.publish(&current, &progress(&campaign), "current").await.unwrap();
        assert_eq!(store.read().await.unwrap().memo(campaign.id()).await.unwrap().unwrap(), "current");
        assert!(claim(&store).await.is_none());
    }

    async fn publishing_an_old_revision_is_progress_and_leaves_the_job_open(store: Store) {
        let campaign = create(&store).await;
        let lease = claim(&store).await.unwrap();
        save(&store, told(&campaign, reading(1.0))).await;
        store.publish(&lease, &progress(&campaign), "{}").await.unwrap();

        let head = store.read().await.unwrap().head(campaign.id()).await.unwrap().unwrap();
        assert_eq!((head.fitted_revision, head.version().revision), (1, 2));
        assert_eq!(claim(&store).await.unwrap().revision, 2);
    }

    async fn a_campaign_that_has_had_its_turn_goes_to_the_back(store: Store) {
        let busy = create(&store).await;
        let lease = claim(&store).await.unwrap();
        save(&store, told(&busy, reading(1.0))).await;
        let quiet = create(&store).await;
        store.publish(&lease, &progress(&busy), "{}").await.unwrap();

        assert_eq!(claim(&store).await.unwrap().campaign, quiet.id());
    }

    async fn a_failed_fit_waits_for_its_retry_or_for_new_data(store: Store) {
        let campaign = create(&store).await;
        let lease = claim(&store).await.unwrap();
        store.report_failure(&lease, "singular", LEASE).await.unwrap();

        let head = store.read().await.unwrap().head(campaign.id()).await.unwrap().unwrap();
        assert_eq!((head.failure_since(1), head.failure_since(2)), (Some("singular"), None));
        assert!(claim(&store).await.is_none());
        save(&store, told(&campaign, reading(1.0))).await;
        assert_eq!(claim(&store).await.unwrap().failures, 1);
    }

    async fn deleting_a_campaign_ends_its_lease_and_takes_its_data(store: Store) {
        let campaign = save(&store, told(&create(&store).await, reading(1.0))).await;
        let (lease, key) = (claim(&store).await.unwrap(), RequestKey::new(None, &[b"key"], []));
        let mut session = store.write().await.unwrap();
        session.insert_reply(&key, Owner::Campaign(campaign.id()), &1, Timestamp::now()).await.unwrap();
        session.commit().await.unwrap();
        assert!(store.withdraw(campaign.id()).await.unwrap());
        assert!(store.read().await.unwrap().head(campaign.id()).await.unwrap().is_none());
        store.sweep(Timestamp::now()).await.unwrap();

        let late = store.publish(&lease, &progress(&campaign), "{}").await;
        assert!(matches!(late, Err(StoreError::LeaseLost)));
        assert!(stored_values(&store, campaign.id(), 0).await.is_empty());
        assert!(store.read().await.unwrap().reply(&key).await.unwrap().is_none());
    }

    async fn a_large_campaign_is_stored_in_steps_that_nobody_sees(store: Store) {
        let (mut whole, now) = (new_campaign(), Timestamp::now());
        let heavy = crate::support::with(reading(1.0), json!({"metadata": "x".repeat(10_000)}));
        whole.campaign = told(&whole.campaign, json!({"observations": vec![heavy; 200]}));
        let id = whole.campaign.id();
        drop(store.stage(&whole, now).await.unwrap());

        let mut session = store.read().await.unwrap();
        assert!(session.head(id).await.unwrap().is_none());
        assert!(session.overviews(Among::All, None, 1, now).await.unwrap().is_empty());
        assert_eq!(session.census().await.unwrap().campaigns, 0);
        drop(session);
        assert!(claim(&store).await.is_none());
        for (hours, left) in [(1, 200), (24, 0)] {
            store.sweep(now + SignedDuration::from_hours(hours)).await.unwrap();
            assert_eq!(stored_values(&store, id, 0).await.len(), left);
        }
    }

    async fn a_campaign_in_sight_is_never_purged(store: Store) {
        let campaign = save(&store, told(&create(&store).await, reading(1.0))).await;
        store.purge(campaign.id()).await.unwrap();
        store.sweep(Timestamp::now() + SignedDuration::from_hours(24)).await.unwrap();
        assert_eq!(stored_values(&store, campaign.id(), 0).await, [1.0]);
    }

    async fn only_a_claim_that_is_never_ended_counts_as_unfinished(store: Store) {
        create(&store).await;
        store.claim(Duration::ZERO).await.unwrap().unwrap();
        for _ in 0..2 {
            let lease = claim(&store).await.unwrap();
            assert_eq!(lease.unfinished, 1);
            store.give_back(&lease, Duration::ZERO).await.unwrap();
        }
    }

    async fn fits_that_died_together_are_tried_again_one_at_a_time(store: Store) {
        create(&store).await;
        create(&store).await;
        for lease in [claim(&store).await.unwrap(), claim(&store).await.unwrap()] {
            store.renew(&lease, Duration::ZERO).await.unwrap();
        }
        let first = claim(&store).await.unwrap();
        assert!(claim(&store).await.is_none());
        store.report_failure(&first, "singular", LEASE).await.unwrap();
        assert_ne!(claim(&store).await.unwrap().campaign, first.campaign);
    }

    async fn the_reply_to_a_request_that_changed_nothing_goes_after_a_day(store: Store) {
        let (id, now) = (create(&store).await.id(), Timestamp::now());
        let keys = [b"a", b"b", b"c"].map(|key| RequestKey::new(None, &[key], []));
        let mut session = store.write().await.unwrap();
        session.insert_reply(&keys[0], Owner::Campaign(id), &1, now).await.unwrap();
        session.insert_passing_reply(&keys[1], Some(id), "1", now).await.unwrap();
        let later = now + SignedDuration::from_hours(25);
        session.insert_passing_reply(&keys[2], None, "1", later).await.unwrap();
        for (key, is_kept) in keys.iter().zip([true, false, true]) {
            assert_eq!(session.reply(key).await.unwrap().is_some(), is_kept);
        }
        drop(session);
    }

    async fn a_key_of_any_length_holds_only_its_first_reply(store: Store) {
        let long = vec![0; 100_000];
        let [first, second] = [b"one", b"two"].map(|body| RequestKey::new(None, &[&long], [&body[..]]));
        let mut session = store.write().await.unwrap();
        session.insert_passing_reply(&first, None, "1", Timestamp::now()).await.unwrap();

        let again = session.insert_passing_reply(&second, None, "2", Timestamp::now()).await;
        assert!(matches!(again, Err(StoreError::KeyTaken)));
        let reply = session.reply(&second).await.unwrap().unwrap();
        assert_eq!((reply.answers(&first), reply.answers(&second)), (true, false));
        assert_eq!(reply.record, "1");
        drop(session);
    }
}

fn servers_may_start_together_on_an_empty_database(database: Database) {
    tokio::runtime::Runtime::new().unwrap().block_on(async {
        let stores =
            futures_util::future::join_all((0..4).map(|_| Store::connect(&database.url))).await;
        let stores: Vec<_> = stores.into_iter().map(Result::unwrap).collect();
        let campaign = create(&stores[0]).await;
        assert_eq!(claim(&stores[3]).await.unwrap().campaign, campaign.id());
    });
}
on_both_databases!(servers_may_start_together_on_an_empty_database);
