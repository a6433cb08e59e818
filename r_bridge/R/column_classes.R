# Columns whose stored numbers are not their values: haven's labelled ones, which may declare some
# codes missing, and bit64's integer64. The rpy2 bridge runs this file too.

# The values of the names that a model's variables, weights, subset and offset look up.
named_columns <- function(formula, data, call) {
  beside <- as.list(call)[intersect(c("subset", "weights", "offset"), names(call))]
  names <- c(all.vars(formula), unlist(lapply(beside, all.vars), use.names = FALSE))
  if ("." %in% names) names <- c(names, names(data))
  names <- setdiff(names, c(".", ""))
  columns <- if (is.list(data)) as.list(data)[intersect(names, names(data))] else list()
  home <- if (is.environment(data)) data else environment(formula)
  for (name in setdiff(names, names(columns))) {
    value <- tryCatch(get0(name, home), error = function(error) NULL)
    if (is.atomic(value) || is_temporal(value)) columns[[name]] <- value
  }
  columns
}

# readRDS() brings a column's class back without the package whose methods give it its meaning.
load_methods <- function(columns) {
  for (values in Filter(is.object, columns)) {
    if (inherits(values, "haven_labelled")) requireNamespace("haven", quietly = TRUE)
    if (inherits(values, "haven_labelled_spss")) require_methods("haven", values)
    if (inherits(values, "integer64")) require_methods("bit64", values)
  }
}

require_methods <- function(package, values) {
  if (!requireNamespace(package, quietly = TRUE)) {
    refuse(
      "A column of class ", quoted(class(values)[1L]), " cannot be read without its package. ",
      'Run install.packages("', package, '").'
    )
  }
}

plain_frame <- function(frame) {
  for (position in which(vapply(frame, inherits, NA, c("haven_labelled", "integer64")))) {
    frame[[position]] <- plain_column(frame[[position]])
  }
  frame
}

plain_column <- function(values) {
  load_methods(list(values))
  if (inherits(values, "integer64")) {
    # bit64 warns of rounding past 2^53, which does a measurement no harm.
    return(suppressWarnings(as.double(values)))
  }
  if (inherits(values, "haven_labelled")) {
    return(replace(as.vector(unclass(values)), is.na(values), NA))
  }
  values
}

# poly(), scale() and the like would compute with the bits of an integer64, so it becomes a double
# first. It stays as it is where its digits matter: as labels, or when a double would round it.
with_plain_integers <- function(data, columns, formula) {
  integers <- Filter(function(values) inherits(values, "integer64"), columns)
  if (!length(integers)) {
    return(data)
  }
  measured <- names_inside(formula, c("poly", "scale", "ns", "bs"))
  exact <- c(names_made_labels(formula), setdiff(names(Filter(is_long, integers)), measured))
  plain <- lapply(integers[setdiff(names(integers), exact)], plain_column)
  if (!is.list(data)) {
    return(list2env(plain, parent = if (is.null(data)) environment(formula) else data))
  }
  for (name in intersect(names(plain), names(data))) data[[name]] <- plain[[name]]
  data
}

is_long <- function(integers) {
  any(abs(plain_column(integers)) >= 2^53, na.rm = TRUE)
}

names_made_labels <- function(expression) {
  labellers <- c("factor", "as.factor", "ordered", "as.ordered", "as.character", "interaction")
  names_inside(expression, c(labellers, "paste", "paste0"))
}

# The names that are used within a call to one of these functions, of whichever package.
names_inside <- function(expression, functions) {
  if (!is.call(expression)) {
    return(NULL)
  }
  if (any(all.names(expression[[1L]]) %in% functions)) {
    return(all.vars(expression))
  }
  unlist(lapply(as.list(expression)[-1L], names_inside, functions))
}

# haven lets a declared missing code through log(), factor() and arithmetic as an ordinary number.
check_missing_codes <- function(terms, columns) {
  declares <- function(values) {
    inherits(values, "haven_labelled_spss") && any(is.na(values) & !is.na(unclass(values)))
  }
  declaring <- names(Filter(declares, columns))
  if (!length(declaring)) {
    return(invisible())
  }
  plain <- replace(columns, declaring, lapply(columns[declaring], plain_column))
  count_missing <- function(variable, data) {
    values <- try(suppressWarnings(eval(variable, data, environment(terms))), silent = TRUE)
    if (inherits(values, "try-error")) Inf else sum(is.na(values))
  }
  for (variable in Filter(is.call, as.list(attr(terms, "variables"))[-1L])) {
    named <- intersect(all.vars(variable), declaring)
    if (length(named) && count_missing(variable, plain) > count_missing(variable, columns)) {
      caution(
        quoted(shown(variable)), " takes the codes that ", quoted(named), " declares missing for ",
        "real values, as it does in lm(). To leave them out, apply haven::zap_missing() first."
      )
    }
  }
}
