# What impreg/r/session.py calls. Names, paths and formulas arrive as values, never as code.

# Runs one of the functions below, and returns its conditions instead of printing them.
answer_python <- function(work, ...) {
  if (!l10n_info()[["UTF-8"]]) {
    characters <- Sys.getlocale("LC_CTYPE")
    on.exit(Sys.setlocale("LC_CTYPE", characters))
    suppressWarnings(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
  }
  warnings <- list()
  note <- function(warning) {
    warnings <<- c(warnings, conditionMessage(warning))
    invokeRestart("muffleWarning")
  }
  answer <- tryCatch(
    list(value = withCallingHandlers(refusing("R stopped", work(...)), warning = note)),
    error = function(error) list(error = conditionMessage(error))
  )
  rapply(c(answer, list(warnings = warnings)), enc2utf8, "character", how = "replace")
}

export_file <- function(path, most_columns, vcov, cluster) {
  if (length(cluster)) refuse_cluster()
  model <- refusing(paste("Cannot read", quoted(path), "as an .rds file"), readRDS(path))
  # Rebuilding the frame would run whatever call the file holds.
  if (inherits(model, "lm") && is.null(model[["model"]])) {
    refuse("The lm in ", quoted(path), " holds no rows. Fit it with model = TRUE, the default.")
  }
  export_object(model, most_columns, vcov, cluster)
}

refuse_cluster <- function() {
  refuse(
    "cluster is looked for in an lm's data, which a file or a model frame does not hold. Give the ",
    "lm itself from rpy2, or give impreg.fit the formula and data."
  )
}

export_object <- function(model, most_columns, vcov, cluster) {
  grouping <- new_grouping(NULL, cluster, vcov)
  if (is_model_frame(model)) {
    if (length(cluster)) refuse_cluster()
    frame <- as_lm_frame(model)
    exported <- export_model(frame, NULL, NULL, most_columns)
    tol <- 1e-7
    model <- run_lm(frame, exported$contrasts, tol)
  } else if (inherits(model, "lm")) {
    check_least_squares(model, "Give its estimates and covariance to impreg.from_estimates.")
    model <- with_plain_columns(model, stats::model.frame(model))
    tol <- lm_tolerance(model)
    frame <- if (length(cluster)) with_clusters(model$model, model, grouping) else model$model
    exported <- export_model(frame, model$contrasts, model$call, most_columns)
    if (anyNA(frame)) model <- run_lm(frame, model$contrasts, tol)
  } else {
    refuse("model must be an R lm or model frame; got ", shown(model), ".")
  }
  if (!is.null(grouping)) exported <- with_groups(exported, frame, grouping)
  c(exported[c("plain", "columns")], list(lm = export_lm(model), tol = tol))
}

# lm() on raw columns, with R's default coding whatever this session's options and locale are.
lm_on_columns <- function(text, functions, columns, weights, tol, labelled = list(),
                          cluster = NULL, vcov = NULL) {
  restore <- use_english_collation()
  on.exit(restore())
  options <- options(contrasts = c("contr.treatment", "contr.poly"))
  on.exit(options(options), add = TRUE)
  formula <- str2lang(text)
  stopifnot(identical(formula[[1L]], quote(`~`)))
  formula <- structure(formula, class = "formula", .Environment = formula_scope(functions))
  data <- list2DF(lapply(columns, import_column))
  grouping <- new_grouping(bar_effects(formula), cluster, vcov)
  formula <- dotted_terms(without_bar(formula), data, grouping)
  if (length(labelled)) formula <- labelled_terms(formula, data, labelled)
  if (!is.null(grouping)) {
    frame <- do.call(stats::model.frame, c(
      list(formula, data = quote(data), weights = weights, na.action = stats::na.omit),
      drop.unused.levels = TRUE, group_arguments(grouping)
    ))
    return(export_grouped_check(frame, NULL, tol, grouping))
  }
  export_lm(do.call(stats::lm, list(
    formula,
    data = quote(data), weights = weights, na.action = stats::na.omit, tol = tol
  )))
}

# Each variable named in `labelled` keeps its name, and is computed by the expression given there.
labelled_terms <- function(formula, data, labelled) {
  terms <- stats::terms(formula, data = data)
  variables <- attr(terms, "variables")
  for (name in names(labelled)) {
    place <- which(vapply(as.list(variables), identical, TRUE, str2lang(name)))
    variables[[place]] <- str2lang(labelled[[name]])
  }
  attr(terms, "predvars") <- variables
  terms
}

# All that a formula can reach: the listed functions, operators and constants, and no parent.
formula_scope <- function(functions) {
  syntax <- c(
    "(", "+", "-", "*", "/", "^", "%%", "%/%", "%in%", ":", "<", "<=", ">", ">=", "==", "!=",
    "!", "&", "|", "c", "list", "T", "F", "pi"
  )
  homes <- list(baseenv(), asNamespace("stats"), asNamespace("splines"))
  scope <- new.env(parent = emptyenv())
  for (home in homes) list2env(mget(intersect(c(functions, syntax), names(home)), home), scope)
  scope$`::` <- function(package, name) get(as.character(substitute(name)), scope)
  # A file cannot declare a factor, so impreg lets text be relevelled.
  scope$relevel <- function(x, ...) stats::relevel(as.factor(x), ...)
  scope$with_levels <- factor
  scope
}

import_column <- function(column) {
  values <- column$values
  switch(column$kind,
    number = values,
    integer = as.integer(values),
    logical = values != 0,
    date = .Date(values),
    time = .POSIXct(values, "UTC"),
    text = column$levels[values],
    factor(column$levels[values], column$levels, ordered = column$kind == "ordered")
  )
}

# Returns the function that puts the session's own collation back.
use_english_collation <- function() {
  locale <- Sys.getlocale("LC_COLLATE")
  collator <- icuGetCollate()
  if (capabilities("ICU")) {
    icuSetCollate(locale = "en_US")
  } else {
    Sys.setlocale("LC_COLLATE", "en_US.UTF-8")
  }
  function() {
    Sys.setlocale("LC_COLLATE", locale)
    if (!collator %in% c("unknown", "ICU not in use")) icuSetCollate(locale = collator)
  }
}
