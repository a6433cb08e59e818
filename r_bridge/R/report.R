#' Write a report
#'
#' A PDF or a self-contained HTML page: the finding in words, prior against posterior, the
#' sensitivity to the prior's strength, model checks, the method and the provenance. It is the same
#' report that Python and the command line write. The file is written whole or not at all.
#'
#' @param fit A fit made by [impreg()].
#' @param path The file, ending in `.pdf` or `.html`.
#' @param title,notes Text. Each element of `notes` is a paragraph.
#' @inheritParams summary.impreg
#' @param labels Display names for coefficients, as in `c(wt = "Weight")`.
#' @param lincoms A named list of combinations, as in `list("B minus A" = "gB - gA")`.
#' @param scenarios A named list of other priors, each an [impreg_prior()].
#' @param focus The coefficients, terms, lincoms or combinations of page one, as in
#'   `c("wt", "gB - gA")`. The default is up to three: those that you named, and then the clearest
#'   results.
#' @param ... More options, by name: `question` (text), `paper` (`"A4"` or `"Letter"`), the paths
#'   `template`, `css` and `font`, and `date` (`TRUE` for today, a date or text).
#' @return `path`, invisibly.
#' @seealso [with_cross_check()], to have the report state a check against `lm`.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), sd = list(wt = c(1, 2)))
#' write_report(fit, tempfile(fileext = ".html"),
#'   title = "Weight and fuel use", labels = c(wt = "Weight (1000 lb)"),
#'   scenarios = list(sceptic = impreg_prior(list(wt = 0), sd = list(wt = 1)))
#' )
#' @export
write_report <- function(fit, path, title = NULL, level = 0.95, threshold = 0, labels = NULL,
                         lincoms = NULL, scenarios = NULL, notes = NULL, exponentiate = FALSE,
                         focus = NULL, ...) {
  more <- Filter(Negate(is.null), list(...))
  options <- c(
    view_options(level, threshold, labels, lincoms),
    list(
      exponentiate = exponentiate,
      focus = if (!is.null(focus)) lapply(unname(as.list(focus)), as_text, "focus"),
      title = as_optional(title, as_text, "title"),
      notes = if (length(notes)) lapply(unname(as.list(notes)), as_text, "notes")
    ),
    if (length(more)) as_mapping(more, "...", as_report_option, 'paper = "Letter"')
  )
  ask_fit(fit, "write_report", as_path(path), options, as_scenarios(scenarios))
  invisible(path)
}

as_scenarios <- function(scenarios) {
  as_scenario <- function(prior, argument) unclass(as_prior(prior, argument))
  if (length(scenarios)) {
    as_mapping(scenarios, "scenarios", as_scenario, "list(sceptic = impreg_prior(...))")
  }
}

as_report_option <- function(value, argument) {
  if (rlang::is_bool(value)) {
    return(value)
  }
  as_text(if (inherits(value, "Date")) format(value) else value, argument)
}

# Reports and plots share these options.
view_options <- function(level, threshold, labels, lincoms) {
  list(
    level = as_number(level, "level"),
    threshold = as_threshold(threshold),
    labels = if (length(labels)) as_mapping(labels, "labels", as_text, 'c(x = "Dose")'),
    lincoms = if (length(lincoms)) {
      as_mapping(lincoms, "lincoms", as_quantity, 'list(gap = "a - b")')
    }
  )
}
