//! Splits particles into groups that deep valleys of the density keep apart.

use super::Density;
use crate::calibration::frame::Frame;
use crate::domain::{Points, squared_distance};

/// How many of the longest links are tested for a valley.
const TESTED_LINKS: usize = 12;
/// A valley is this far below both ends in log density. NUTS seldom crosses one so deep.
const DEPTH: f64 = 4.0;
/// A smaller share of the particles is a tail, and not a mode.
const LEAST_SHARE: f64 = 0.02;

/// The particles of each mode, the largest first.
///
/// They are joined by a minimum spanning tree, which follows a curved ridge, and the tree is cut
/// where a link crosses a valley.
pub fn split(density: &impl Density, particles: &Points) -> Vec<Points> {
    let links = spanning_tree(particles);
    let mut longest: Vec<_> = links.iter().collect();
    longest.sort_by(|a, b| b.length.total_cmp(&a.length));
    let cuts = longest
        .into_iter()
        .take(TESTED_LINKS)
        .filter(|link| crosses_valley(density, particles, link));
    let cut_off: Vec<_> = cuts.map(|link| link.to).collect();

    let (mut groups, mut group_of) = (vec![vec![0]], vec![0; particles.len()]);
    for link in &links {
        group_of[link.to] = group_of[link.from];
        if cut_off.contains(&link.to) {
            group_of[link.to] = groups.len();
            groups.push(Vec::new());
        }
        groups[group_of[link.to]].push(link.to);
    }
    groups.retain(|group| group.len() as f64 >= LEAST_SHARE * particles.len() as f64);
    groups.sort_by_key(|group| std::cmp::Reverse(group.len()));
    groups.iter().map(|group| particles.select(group)).collect()
}

struct Link {
    from: usize,
    to: usize,
    length: f64,
}

/// Prim's algorithm from the first particle. Each link starts where an earlier one ended.
fn spanning_tree(particles: &Points) -> Vec<Link> {
    let local = Frame::whitening(particles).local(particles).transpose();
    let local = Points::from_rows(
        particles.dimension(),
        local.as_slice().chunks(particles.dimension()),
    );
    let mut waiting: Vec<_> = (1..local.len())
        .map(|to| Link {
            from: 0,
            to,
            length: f64::INFINITY,
        })
        .collect();
    let (mut tree, mut latest) = (Vec::new(), 0);
    loop {
        for link in &mut waiting {
            let length = squared_distance(local.get(latest), local.get(link.to));
            if length < link.length {
                (link.from, link.length) = (latest, length);
            }
        }
        let shortest =
            (0..waiting.len()).min_by(|&a, &b| waiting[a].length.total_cmp(&waiting[b].length));
        let Some(shortest) = shortest else {
            return tree;
        };
        latest = waiting[shortest].to;
        tree.push(waiting.swap_remove(shortest));
    }
}

fn crosses_valley(density: &impl Density, particles: &Points, link: &Link) -> bool {
    const STEPS: usize = 8;
    let (from, to) = (particles.get(link.from), particles.get(link.to));
    let along = |step: usize| -> Vec<f64> {
        from.iter()
            .zip(to)
            .map(|(from, to)| from + (to - from) * step as f64 / STEPS as f64)
            .collect()
    };
    let logs = density(&Points::from_rows(from.len(), (0..=STEPS).map(along)));
    logs.iter()
        .any(|log| *log < logs[0].min(logs[STEPS]) - DEPTH)
}
