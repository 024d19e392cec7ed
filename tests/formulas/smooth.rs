use super::kit::*;

#[test]
fn smooth_functions_of_a_continuous_decision_reach_the_gradient_method() {
    // Each is a curve in B1, and its value at 0.3 is the aim.
    for curve in [
        "PMT(#,10,-100)",
        "FV(#,10,-1,0,1)",
        "PV(#,10,-1)",
        "NPV(#,1,2,3)",
        "IPMT(#,2,10,-100)",
        "NPER(#,-200,100)",
        "_xlfn.NORM.DIST(#,0,1,TRUE)",
        "_xlfn.BINOM.DIST(2,10,#,TRUE)",
        "_xlfn.POISSON.DIST(2,#,TRUE)",
        "GEOMEAN(#+1,2)",
        "TANH(#)+ERF(#)",
        "STDEV(#,2,3)",
        "BESSELJ(#,1)",
        "CONVERT(#,\"C\",\"F\")",
    ] {
        let miss = format!(
            "Miss (minimise) | o:=({}/({})-1)^2",
            format_args!("({})", curve.replace('#', "B1")),
            curve.replace('#', "0.3")
        );
        let solved = book(&["Rate (0-1) | y:0.5", &miss]).solve(&["--method", "nonlinear"]);
        let rate = solved.model["decisions"][0]["value"].as_f64().unwrap_or(f64::NAN);
        assert!((rate - 0.3).abs() < 1e-4, "{curve}: {}", solved.model);
    }
}
