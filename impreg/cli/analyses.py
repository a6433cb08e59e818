"""The commands that make, show and check whole analyses. Each docstring is its line of help."""

import dataclasses
from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from impreg.cli import flags, prior_flags
from impreg.cli.streams import show, tell
from impreg.inference import Inference
from impreg.loading import load_inference
from impreg.report.results.request import ReportRequest
from impreg.report.writers import as_json, text
from impreg.workflow.analysis import Analysis, write_outputs


def fit(options: Namespace) -> int:
    """Fit a model to a data file."""
    analysis = Analysis(
        data=options.data,
        model=flags.model(options),
        prior=prior_flags.prior(options),
        request=flags.request(options),
        sigma=prior_flags.sigma(options),
        cross_check=options.cross_check,
        outputs=flags.outputs(options),
    )
    made = analysis.fit()
    request = flags.with_lincoms(analysis.request, options, made)
    return _finish(made, request, analysis.outputs, (), options.json)


def init(options: Namespace) -> int:
    """Write a commented analysis file for a data file."""
    from impreg.workflow.starter import write_starter

    write_starter(options.data, options.output, flags.reading(options))
    tell(f"Wrote {options.output}. State the model in it, and any prior, then use impreg run.")
    return 0


def run(options: Namespace) -> int:
    """Run an analysis file, and write its outputs."""
    from impreg.workflow.analysis_file import read_analysis

    analysis = read_analysis(options.file)
    if options.cross_check:
        analysis = dataclasses.replace(analysis, cross_check=True)
    return _finish(
        analysis.fit(), analysis.request, analysis.outputs, analysis.inputs, options.json
    )


def verify(options: Namespace) -> int:
    """Recompute a report from its data, and name anything that differs."""
    from impreg.workflow import verification

    outcome = verification.verify(options.fit, options.data)
    marked = {
        "ok": outcome.agreements,
        "skipped": outcome.unchecked,
        "DIFFERS": outcome.differences,
    }
    for mark, sentences in marked.items():
        for sentence in sentences:
            show(f"{mark:8}" + sentence.replace("\n", "\n" + " " * 8))
    if outcome.differences:
        show(f"{options.fit} is NOT verified.")
        return 1
    exception = ", except for what was skipped" if outcome.unchecked else ""
    show(f"{options.fit} is verified{exception}.")
    return 0


def from_estimates(options: Namespace) -> int:
    """Fit from another model's estimates and their covariance."""
    from impreg.workflow.estimates_file import EstimatesSpecification

    data = EstimatesSpecification(options.nobs, options.df, options.link).summarise(options.table)
    made = Inference(data, prior_flags.prior(options), prior_flags.sigma(options))
    request = flags.with_lincoms(flags.request(options), options, made)
    return _finish(made, request, flags.outputs(options), [options.table], options.json)


def summary(options: Namespace) -> int:
    """Show a saved fit, under its own prior or another."""
    loaded, recorded = load_inference(options.fit)
    prior = prior_flags.prior(options, loaded.stated_prior)
    sigma = prior_flags.sigma(options, loaded.given_sigma)
    is_unchanged = (prior, sigma) == (loaded.stated_prior, loaded.given_sigma)
    made = loaded if is_unchanged else Inference(loaded.data, prior, sigma)
    request = flags.with_lincoms(flags.request(options, recorded), options, made)
    return _finish(made, request, flags.outputs(options), (), options.json)


def doctor(options: Namespace) -> int:
    """Say what works on this machine, and how to get the rest."""
    from impreg.workflow.diagnosis import diagnose

    for feature, works, detail in diagnose():
        show(f"{'ok' if works else 'missing':9}{feature}: {detail}")
    return 0


def _finish(
    made: Inference,
    request: ReportRequest,
    outputs: Sequence[Path],
    inputs: Sequence[Path],
    json: bool,
) -> int:
    """Work out the results, write the outputs, show the results, and return the exit status."""
    write = as_json.results_json if json else text.detailed
    results = write(made, request)
    write_outputs(made, request, outputs, inputs)
    show(results)
    for path in outputs:
        tell(f"Wrote {path}")
    check = made.data.cross_check
    if check is not None and not check.passed:
        return 1
    return 0
