# Refusing terms such as (1 | group), which lm() would take for a logical or.
# The rpy2 bridge runs this file too.

bar_advice <- paste(
  "A formula has no random effects or instruments. For a mixed model, pass an lmer fit, as in",
  "impreg(model, vcov = vcov, ...). To absorb an effect for each group, give impreg() a formula",
  'that ends with "| g". For a logical or, write I(a | b).'
)

check_no_bars <- function(formula) {
  # R reads fixest's instruments, y ~ x | z ~ w, as a formula whose response is a formula.
  if (is_call_to(formula[[2L]], "~")) {
    refuse('A formula can have one "~", but this has more. ', bar_advice)
  }
  # This loops, since a long sum nests too deeply for recursion.
  pending <- list(formula[[length(formula)]])
  while (length(pending)) {
    term <- pending[[1L]]
    pending <- pending[-1L]
    if (is_call_to(term, c("|", "||", "~")) && !is_condition(term)) {
      refuse(quoted(shown(term)), " cannot be a term. ", bar_advice)
    }
    if (is_call_to(term, c("(", "+", "-", "*", "/", ":", "^", "%in%"))) {
      pending <- c(as.list(term)[-1L], pending)
    }
  }
}

# An expression such as age < 20 | age > 60 can only be meant as logic.
is_condition <- function(expression) {
  if (is_call_to(expression, c("(", "|", "&"))) {
    return(all(vapply(as.list(expression)[-1L], is_condition, NA)))
  }
  is_call_to(expression, c("<", "<=", ">", ">=", "==", "!=", "!", "%in%", "is.na"))
}

is_call_to <- function(expression, functions) {
  is.call(expression) && is.name(expression[[1L]]) && as.character(expression[[1L]]) %in% functions
}
