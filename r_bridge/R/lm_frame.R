# Model frames as lm() sees them, and what lm() finds in them. The rpy2 bridge runs this file too.

as_lm_frame <- function(frame) {
  drop_unused_levels(plain_frame(frame))
}

# Drops the levels that no complete row has, as lm() does, without copying the frame to drop rows.
drop_unused_levels <- function(frame) {
  labelled <- which(vapply(frame, function(values) is.factor(values) || is.character(values), NA))
  if (!length(labelled)) {
    return(frame)
  }
  gappy <- vapply(frame, anyNA, NA)
  incomplete <- if (any(gappy)) which(!stats::complete.cases(frame[gappy]))
  for (position in labelled) {
    values <- frame[[position]]
    if (length(incomplete)) is.na(values) <- incomplete
    if (is.factor(values) && !all(tabulate(values, nlevels(values)))) {
      if (!is.null(attr(values, "contrasts"))) {
        caution(
          "The contrasts of ", quoted(names(frame)[position]), " were dropped, ",
          "because some of its levels have no complete row."
        )
      }
      values <- droplevels(values)
    }
    frame[[position]] <- values
  }
  frame
}

# The lm with a plain frame. It is fitted again if it misread a column, as lm() does with integer64,
# and with declared missing codes while haven is not loaded.
with_plain_columns <- function(model, frame) {
  model$model <- plain_frame(frame)
  misread <- vapply(frame, inherits, NA, "integer64") | vapply(model$model, anyNA, NA)
  if (!any(misread)) {
    return(model)
  }
  caution(
    "lm() misread ", quoted(names(frame)[misread]), ": it took 64-bit integers or declared ",
    "missing codes for ordinary numbers. The model is fitted to their real values instead."
  )
  frame <- drop_unused_levels(model$model)
  again <- run_lm(frame, model$contrasts, lm_tolerance(model))
  again$call <- model$call
  again$model <- frame
  again
}

is_model_frame <- function(object) {
  is.data.frame(object) && inherits(attr(object, "terms"), "terms")
}

# Subclasses of lm that are not named here are least squares if lm() finds their coefficients.
is_least_squares <- function(model) {
  if (!inherits(model, "lm") || inherits(model, c("glm", "rlm"))) {
    return(FALSE)
  }
  if (all(class(model) %in% c("lm", "aov"))) {
    return(TRUE)
  }
  tryCatch(error = function(error) FALSE, {
    again <- run_lm(stats::model.frame(model), model$contrasts, lm_tolerance(model))
    isTRUE(all.equal(stats::coef(again), model$coefficients))
  })
}

check_least_squares <- function(model, advice) {
  if (inherits(model, "mlm")) {
    refuse("The model has several responses. Fit one at a time.")
  }
  if (!is_least_squares(model)) {
    refuse("A model of class ", quoted(class(model)[1L]), " is not a least-squares lm. ", advice)
  }
}

lm_tolerance <- function(model) {
  if (is.null(model$qr$tol)) 1e-7 else model$qr$tol
}

r_version <- function() {
  as.character(getRversion())
}

run_lm <- function(frame, contrasts, tol) {
  contrasts <- if (length(contrasts)) contrasts
  stats::lm(data = stats::na.omit(frame), contrasts = contrasts, tol = tol)
}

# impreg/r/comparison.py reads this list. NaN stands for aliased.
export_lm <- function(model) {
  if (is.null(model$qr)) {
    coefficients <- model$coefficients
    model <- run_lm(stats::model.frame(model), model$contrasts, lm_tolerance(model))
    model$coefficients <- coefficients
  }
  # Its warning about a perfect fit is Python's to give.
  summary <- suppressWarnings(stats::summary.lm(model))
  errors <- rep(NaN, length(model$coefficients))
  errors[model$qr$pivot[seq_len(model$rank)]] <- summary$coefficients[, "Std. Error"]
  list(
    version = r_version(),
    names = as.list(names(model$coefficients)),
    estimates = as.list(unname(model$coefficients)),
    errors = as.list(errors),
    sigma = summary$sigma,
    rows = as.integer(model$df.residual + model$rank)
  )
}
