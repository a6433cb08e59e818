#' Bounds on predictions
#'
#' Dates, times and durations are converted to the kind, time zone and unit that were fitted. A date
#' stands for midnight UTC.
#'
#' @param object A fit made by [impreg()] or read by [load_fit()].
#' @param newdata A data frame. The default is the rows that were fitted. A fit from estimates has
#'   no formula, so it needs a column for each coefficient.
#' @param interval `"confidence"` for the mean response, `"prediction"` for a new observation.
#' @param level The interval's level.
#' @param weights The new observations' precisions, for a prediction interval: a number, a vector,
#'   a column's name or a one-sided formula. The default is 1 for `newdata`, else the fit's own.
#' @param type For a model with a link, `"link"` gives the linear predictor, such as log odds, and
#'   `"response"` the mean response, such as a probability. They are the same for an `lm`.
#' @param ... Not used.
#' @param re.form For a mixed model. Predictions have random effects of 0, and warn of that unless
#'   this is `NA` or `~0`.
#' @return A data frame of `mean_lower`, `mean_upper`, `ci_lower` and `ci_upper`, with one row for
#'   each row of `newdata`. Through a link, the first two become `median_lower` and `median_upper`,
#'   the bounds on the posterior median. A row with a missing value gives missing bounds, and a
#'   level that the fit never saw is an error.
#' @examples
#' fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
#' predict(fit, data.frame(wt = c(2, 4), hp = 150), interval = "prediction")
#'
#' logistic <- impreg(glm(am ~ wt, binomial, mtcars), mean = list(wt = c(-4, 0)), sd = list(wt = 2))
#' predict(logistic, data.frame(wt = c(2, 4)), type = "response")
#' @export
predict.impreg <- function(object, newdata = NULL, interval = "confidence", level = 0.95,
                           weights = NULL, type = "link", ...,
                           re.form = NULL) { # nolint: object_name_linter.
  check_no_more(...)
  interval <- as_text(interval, "interval")
  asked <- list(
    interval = completed(interval, c("confidence", "prediction")),
    level = as_number(level, "level"),
    type = completed(as_text(default_to(type, "link"), "type"), c("link", "response"))
  )
  ask_fit(object, "can_predict")
  check_random_effects(object, re.form)
  # Another package's model is coded just as an lm is, but serves no other method as one.
  object[names(object$coding)] <- object$coding
  if (is.null(newdata)) {
    frame <- if (is.null(object$coding)) stats::model.frame(object) else coded_rows(object)
    if (is.null(weights)) weights <- stats::model.weights(frame)
    bounds <- predict_frame(object, frame, new_weights(weights, frame), asked)
    return(pad_rows(bounds, attr(frame, "na.action")))
  }
  if (!is.list(newdata)) refuse("newdata must be a data frame; got ", shown(newdata), ".")
  is_coded <- !is.null(object$coding) && ask_fit(object, "holds_columns", as.list(names(newdata)))
  if (is.null(object$terms) || is_coded) {
    return(predict_loaded(object, newdata, weights, asked))
  }
  frame <- refusing("R could not evaluate the model on newdata", new_frame(object, newdata))
  predict_frame(object, frame, new_weights(weights, newdata, nrow(frame)), asked)
}

# A choice may be shortened. Anything else is left for Python to refuse.
completed <- function(given, choices) {
  c(choices[pmatch(given, choices, 0L)], given)[1L]
}

check_random_effects <- function(fit, form) {
  if (is.null(form) && isTRUE(fit$coding$is_mixed)) {
    caution("These predictions have random effects of 0. Give re.form = NA to accept that.")
  }
  if (!is.null(form) && !one_line(form) %in% c("NA", "~0")) {
    refuse("re.form must be NA, since a fit keeps no random effects; got ", shown(form), ".")
  }
}

coded_rows <- function(fit) {
  frame <- session_of(fit)$coded_rows
  if (is.null(frame)) refuse("This fit holds no rows. Give them, as in predict(fit, data).")
  frame
}

new_frame <- function(fit, newdata) {
  terms <- stats::delete.response(live_terms(fit))
  offset <- default_to(fit$coding$offset, full_call(fit)$offset)
  # R would otherwise take a variable of the same name from the workspace, without a word.
  absent <- setdiff(intersect(fit$columns, c(all.vars(terms), all.vars(offset))), names(newdata))
  if (length(absent)) refuse("newdata has no column ", quoted(absent), ", which the model needs.")
  columns <- named_columns(terms, newdata, list(offset = offset))
  load_methods(columns)
  newdata <- with_plain_integers(newdata, columns, terms)
  temporal <- intersect(names(Filter(is_temporal, columns)), names(newdata))
  kinds <- fit$kinds
  if (!all(temporal %in% names(kinds)) && !is.null(recalled <- recalled_frame(fit))) {
    kinds <- frame_kinds(recalled)
    terms <- stats::delete.response(attr(recalled, "terms"))
  }
  for (name in temporal) {
    kind <- if (name %in% names(kinds)) kinds[[name]] else kind_by_size(fit, name)
    newdata[[name]] <- as_fitted_kind(newdata[[name]], kind, name)
  }
  frame <- plain_frame(eval(as.call(c(
    quote(stats::model.frame), quote(terms), quote(newdata),
    offset = offset, na.action = quote(stats::na.pass)
  ))))
  check_missing_codes(terms, columns)
  # A computed duration, such as I(end - start), has whichever unit suits its own rows.
  for (name in intersect(setdiff(names(Filter(is_duration, frame)), temporal), names(kinds))) {
    frame[[name]] <- as_fitted_kind(frame[[name]], kinds[[name]], name)
  }
  if (is.data.frame(newdata) && nrow(frame) != nrow(newdata)) {
    refuse(
      "newdata has ", nrow(newdata), " rows, but the model's variables have ", nrow(frame), ". ",
      "Give it a column for each of ", quoted(all.vars(terms)), "."
    )
  }
  frame
}

# A fit saved by impreg 0.1.0 did not record its columns' kinds. But where a date or time entered
# the model as it was, its size tells days since 1970 from seconds.
kind_by_size <- function(fit, name) {
  classes <- attr(fit$terms, "dataClasses")
  variables <- as.list(attr(fit$terms, "variables"))[-1L]
  uses <- Filter(function(variable) name %in% all.vars(variable), variables)
  bare <- isTRUE(classes[name] == "other") && all(vapply(uses, is.name, NA))
  size <- if (bare) ask_fit(fit, "typical_size", deparse(as.name(name), backtick = TRUE))
  if (isTRUE(size > 3e8)) {
    return(list(kind = "time"))
  }
  if (isTRUE(size > 3e3 && size < 1e5)) {
    return(list(kind = "date"))
  }
  refuse(
    "The fit does not record whether ", quoted(name), " held dates, times or durations, and its ",
    "call no longer finds the data. Give numbers in the unit that was fitted, or fit it again."
  )
}

new_weights <- function(weights, data, rows = nrow(data)) {
  given <- weights
  if (inherits(weights, "formula")) {
    weights <- refusing("Cannot evaluate weights", eval(given[[2L]], data, environment(given)))
  } else if (rlang::is_string(weights)) {
    weights <- data[[weights]]
  }
  weights <- plain_column(weights)
  if (!is.null(given) && (!is.numeric(weights) || !length(weights) %in% c(1L, rows))) {
    refuse("weights must give 1 or ", rows, " numbers, one for each row; got ", shown(given), ".")
  }
  if (!is.null(weights)) rep_len(weights, rows)
}

predict_frame <- function(fit, frame, weights, asked) {
  variables <- Map(as_fitted, unclass(frame)[fit$variables], fit$variables, list(fit))
  columns <- c(export_rows(variables, weights, frame), rows = nrow(frame))
  bounds <- import_table(ask_fit(fit, "predict", share_columns(columns), asked))
  with_row_names(bounds, frame)
}

# A variable of new rows, with the levels or the form that it had when the model was fitted.
as_fitted <- function(values, name, fit) {
  levels <- fit$xlevels[[name]]
  if (is.null(levels)) {
    fitted <- attr(fit$terms, "dataClasses")[[name]]
    if (is.logical(values) && all(is.na(values))) {
      return(as.double(values))
    }
    # Where the kind was not recorded, numbers are the way to give a date, time or duration.
    if (fitted == "other" && is.numeric(values) && is.null(fit$kinds[[name]])) fitted <- "numeric"
    if (stats::.MFclass(values) != fitted) {
      refuse(
        quoted(name), " was fitted as ", fitted, ", but in newdata it is ",
        stats::.MFclass(values), ". Convert it first."
      )
    }
    return(values)
  }
  values <- as.factor(values)
  codes <- match(levels(values), levels)[values]
  unseen <- is.na(codes) & !is.na(values)
  if (any(unseen)) {
    refuse(
      quoted(name), " has the level ", quoted(values[which.max(unseen)]), " in newdata, ",
      "which the fit never saw. Its levels are ", shown(levels), "."
    )
  }
  structure(codes, levels = levels, class = "factor")
}

with_row_names <- function(table, source) {
  `attr<-`(table, "row.names", .row_names_info(source, 0L))
}

# Puts back the rows that na.exclude left out.
pad_rows <- function(bounds, omitted) {
  if (!inherits(omitted, "exclude")) {
    return(bounds)
  }
  as.data.frame(stats::napredict(omitted, as.matrix(bounds, rownames.force = TRUE)))
}
