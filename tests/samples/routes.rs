use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use super::support::{solve, whole};
use crate::builders::{metroid_route, shortest_path};

/// Dijkstra's algorithm over one-way corridors: the length of the route, and its rooms.
fn shortest<'a>(corridors: &[(&'a str, &'a str, i32)], start: &'a str, finish: &str) -> (i32, Vec<&'a str>) {
    let mut queue = BinaryHeap::from([(Reverse(0), start, vec![start])]);
    let mut visited = HashSet::new();
    loop {
        let (Reverse(length), room, route) = queue.pop().expect("the finish can be reached");
        if room == finish {
            return (length, route);
        }
        if visited.insert(room) {
            for &(_, next, step) in corridors.iter().filter(|corridor| corridor.0 == room) {
                queue.push((Reverse(length + step), next, [&route[..], &[next]].concat()));
            }
        }
    }
}

/// For each corridor: 1 if the route walks it forwards, -1 if backwards, else 0.
fn directions(corridors: &[(&str, &str, i32)], route: &[&str]) -> Vec<i32> {
    let walks = |from, to| i32::from(route.windows(2).any(|step| step == [from, to]));
    corridors.iter().map(|&(from, to, _)| walks(from, to) - walks(to, from)).collect()
}

#[test]
fn the_shortest_path_is_8() {
    let corridors = shortest_path::CORRIDORS.map(|(rooms, length)| (&rooms[..1], &rooms[1..], length));
    let (length, route) = shortest(&corridors, "A", "F");
    assert_eq!((length, route.concat().as_str()), (8, "ABCDF"));

    let [model] = solve("shortest-path", &[]);
    model.assert_proved(length);
    assert_eq!(whole(&model.numbers()), directions(&corridors, &route));
}

fn assert_metroid_route(missing: &[&str], length: i32, route: &[&str]) {
    use metroid_route::{CORRIDORS, ITEMS, LOCKED_FACTOR, ROOMS};

    let locked = |name| ROOMS.iter().any(|(room, item)| *room == name && missing.contains(item));
    let both_ways = CORRIDORS.map(|(from, to, length)| {
        let cost = if locked(from) || locked(to) { length * LOCKED_FACTOR } else { length };
        [(from, to, cost), (to, from, cost)]
    });
    assert_eq!(shortest(both_ways.as_flattened(), "Library", "Sanctuary"), (length, route.to_vec()));

    let switched_off = (6..).zip(ITEMS).filter(|(_, item)| missing.contains(item));
    let options: Vec<_> = switched_off.map(|(row, _)| format!("--set=C{row}=FALSE")).collect();
    let [model] = solve("metroid-route", &options.iter().map(String::as_str).collect::<Vec<_>>());
    model.assert_proved(length);
    assert_eq!(whole(&model.numbers()), directions(&CORRIDORS, route));
}

#[test]
fn the_metroid_route_is_21_with_or_without_the_suit() {
    let route = ["Library", "Sanctum", "Plaza", "Starport", "Chapel", "Sanctuary"];
    assert_metroid_route(&[], 21, &route);
    assert_metroid_route(&["Varia suit"], 21, &route);
}

#[test]
fn the_metroid_route_is_25_without_the_morph_ball() {
    let route = ["Library", "Ruins", "Survey Room", "Courtyard", "Lab", "Oculory", "Chapel", "Sanctuary"];
    assert_metroid_route(&["Morph ball"], 25, &route);
}

#[test]
fn the_metroid_route_is_41_with_neither() {
    assert_metroid_route(&["Morph ball", "Varia suit"], 41, &["Library", "Ruins", "Foyer", "Mausoleum", "Sanctuary"]);
}
