# Absorbed effects, clusters and robust errors. The rpy2 bridge runs this file too.
#
# A grouping is plain data. `absorbed` holds each effect's variables, `cluster` the clusters' names,
# and `vcov` a word such as "HC3". A model frame has a column "(group1)", ... for each variable.

new_grouping <- function(effects = NULL, cluster = NULL, vcov = NULL) {
  absorbed <- lapply(joined_by("+", effects), effect_variables)
  names(absorbed) <- vapply(absorbed, function(each) paste(names(each), collapse = "^"), "")
  absorbed <- absorbed[!duplicated(names(absorbed))]
  cluster <- cluster_names(cluster)
  if (length(absorbed) || length(cluster) || !is.null(vcov)) {
    list(effects = effects, absorbed = absorbed, cluster = cluster, vcov = vcov)
  }
}

# This gives what follows the formula's bar, or NULL.
bar_effects <- function(formula) {
  right <- formula[[length(formula)]]
  if (is_call_to(right, "|") && !is_condition(right)) right[[3L]]
}

without_bar <- function(formula) {
  if (!is.null(bar_effects(formula))) formula[[length(formula)]] <- formula[[length(formula)]][[2L]]
  formula
}

with_bar <- function(formula, effects) {
  if (!is.null(effects)) formula[[3L]] <- call("|", formula[[3L]], effects)
  formula
}

joined_by <- function(operator, expression) {
  if (is_call_to(expression, operator) && length(expression) == 3L) {
    return(c(joined_by(operator, expression[[2L]]), joined_by(operator, expression[[3L]])))
  }
  if (!is.null(expression)) list(expression)
}

effect_variables <- function(effect) {
  variables <- joined_by("^", effect)
  is_variable <- function(each) {
    is.name(each) || (is.call(each) && grepl("^[[:alpha:].]", one_line(each[[1L]])))
  }
  if ("." %in% all.vars(effect) || !all(vapply(variables, is_variable, NA))) {
    refuse(
      quoted(shown(effect)), ' cannot be absorbed. After the "|", name columns, as in ',
      "y ~ x | unit + year, and write a^b for their combinations. For a logical or, write I(a | b)."
    )
  }
  stats::setNames(variables, vapply(variables, one_line, ""))
}

cluster_names <- function(cluster) {
  names <- cluster
  if (is_call_to(cluster, "~") && length(cluster) == 2L) {
    terms <- joined_by("+", cluster[[2L]])
    if (all(vapply(terms, is.name, NA))) names <- vapply(terms, as.character, "")
  }
  are_names <- is.character(names) && length(names) <= 2L && !anyNA(names) && all(nzchar(names))
  if (!is.null(names) && !are_names) {
    refuse(
      'cluster must name one or two columns, as in "firm" or ~ firm + year; got ',
      shown(cluster), "."
    )
  }
  unname(names)
}

# Each absorbed effect, and then each other clustering, with its variables.
group_terms <- function(grouping) {
  others <- setdiff(grouping$cluster, names(grouping$absorbed))
  clusters <- lapply(others, function(name) stats::setNames(list(as.name(name)), name))
  c(grouping$absorbed, stats::setNames(clusters, others))
}

group_variables <- function(grouping) {
  variables <- do.call(c, unname(group_terms(grouping)))
  variables[!duplicated(names(variables))]
}

# These arguments make model.frame() add the groups' columns.
group_arguments <- function(grouping) {
  variables <- lapply(group_variables(grouping), function(each) as.call(c(exact_identifiers, each)))
  stats::setNames(variables, sprintf("group%d", seq_along(variables)))
}

# The frame would turn 64-bit integers into doubles, in which long ones run together.
exact_identifiers <- function(values) {
  if (inherits(values, "integer64")) bit64::as.character.integer64(values) else values
}

# The frame's names for the variables of one of group_terms().
group_columns <- function(term, grouping) {
  sprintf("(group%d)", match(names(term), names(group_variables(grouping))))
}

# A dot stands for no column that is absorbed.
dotted_terms <- function(formula, data, grouping) {
  if (!length(grouping$absorbed) || !is.list(data)) {
    return(formula)
  }
  stats::terms(formula, data = data[setdiff(names(data), all.vars(grouping$effects))])
}

# This adds the groups to what export_model() made of the rest of the frame.
with_groups <- function(exported, frame, grouping) {
  terms <- group_terms(grouping)
  if (length(grouping$absorbed)) {
    if (!length(exported$used)) {
      refuse(
        "The formula has no coefficients, since its effects absorb the intercept. Add a term. ",
        bar_advice
      )
    }
    exported$plain$design["intercept"] <- list(NULL)
  }
  named <- function(names) lapply(names, function(name) list(name = name))
  provenance <- exported$plain$provenance
  provenance$absorbed <- named(names(grouping$absorbed))
  provenance$clusters <- named(grouping$cluster)
  provenance$vcov <- grouping$vcov
  exported$plain$provenance <- provenance
  exported$plain$groups <- unname(Map(function(name, term) {
    list(name = name, parts = as.list(names(term)))
  }, names(terms), terms))
  variables <- group_variables(grouping)
  columns <- frame[group_columns(variables, grouping)]
  identifiers <- Map(export_identifiers, columns, names(variables))
  exported$columns[sprintf("group %s", names(variables))] <- identifiers
  if (anyNA(columns)) {
    earlier <- if (is.null(exported$columns$excluded)) FALSE else exported$columns$excluded
    exported$columns$excluded <- earlier | !stats::complete.cases(columns)
  }
  exported
}

# Any numbers will do that are equal within a group. Rows that lack one are excluded apart.
export_identifiers <- function(values, name) {
  if (is.character(values)) values <- match(values, unique(values))
  export_column(if (is.factor(values)) as.integer(values) else values, name)
}
