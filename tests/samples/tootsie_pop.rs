use super::support::solve;

#[test]
fn takes_68_licks() {
    let [model] = solve("tootsie-pop", &[]);
    model.assert_proved(0);
    assert_eq!(model.numbers(), [68.0]);
}
