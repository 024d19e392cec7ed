use super::search::combinations;
use super::support::{solve, whole};
use crate::builders::army_composition::{
    ARCHER, CATAPULT, DEFENDERS, PIKEMAN, PRICES, ROUNDS, SWORDSMAN, Unit, WATCHTOWER,
};

pub const CHEAPEST_SIEGE: i32 = 755;
pub const FEWEST_SWORDSMEN: i32 = 6;

/// Groups of like units, the front one first, each with the hit points that it has left.
type Army = Vec<(Unit, i32)>;

fn after_blows(mut victims: Army, strikers: &Army) -> Army {
    if let Some((victim, hit_points)) = victims.first_mut() {
        for (striker, left) in strikers {
            let standing = (left + striker.hit_points - 1) / striker.hit_points;
            *hit_points -= standing * (striker.attack - victim.armour);
        }
    }
    victims.retain(|&(_, hit_points)| hit_points > 0);
    victims
}

/// What is left of both sides after the last round.
fn battle(attackers: &[(Unit, i32)], defenders: &[(Unit, i32)]) -> (Army, Army) {
    let muster = |groups: &[(Unit, i32)]| -> Army {
        groups.iter().filter(|(_, count)| *count > 0).map(|&(unit, count)| (unit, count * unit.hit_points)).collect()
    };
    (0..ROUNDS).fold((muster(attackers), muster(defenders)), |(ours, theirs), _| {
        (after_blows(ours.clone(), &theirs), after_blows(theirs, &ours))
    })
}

#[test]
fn both_battles_are_won_with_the_least() {
    let mut mixes = combinations(&[0..=40, 0..=10]);
    mixes.retain(|mix| battle(&[(ARCHER, mix[0]), (CATAPULT, mix[1])], &[(WATCHTOWER, 1)]).1.is_empty());
    let price = |mix: &Vec<i32>| mix[0] * PRICES[0] + mix[1] * PRICES[1];
    mixes.sort_by_key(price);

    let wins = |&swordsmen: &i32| {
        let (ours, theirs) = battle(&[(SWORDSMAN, swordsmen)], &[(PIKEMAN, DEFENDERS[0]), (ARCHER, DEFENDERS[1])]);
        !ours.is_empty() && theirs.is_empty()
    };
    assert!(price(&mixes[0]) == CHEAPEST_SIEGE && price(&mixes[1]) > CHEAPEST_SIEGE);
    assert_eq!((1..=30).find(wins), Some(FEWEST_SWORDSMEN));

    let [siege, skirmish] = solve("army-composition", &[]);
    siege.assert_proved(CHEAPEST_SIEGE);
    assert_eq!(whole(&siege.numbers()), mixes[0]);
    skirmish.assert_proved(FEWEST_SWORDSMEN);
}
