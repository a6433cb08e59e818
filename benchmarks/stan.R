# The tables that impreg and rstanarm both fit, and rstanarm's fit of one prior.
# Each table is numeric, and its response is y.

standardised <- function(data) data.frame(scale(data))

tables <- list(
  births = function() {
    with(MASS::birthwt, data.frame(
      y = bwt, smoke, lwt, race2 = as.numeric(race == 2), race3 = as.numeric(race == 3)
    ))
  },
  low_births = function() transform(tables$births(), y = MASS::birthwt$low),
  cars2 = function() with(mtcars, data.frame(y = mpg, wt, disp)),
  cars4 = function() with(mtcars, data.frame(y = mpg, wt, disp, hp, qsec)),
  sleep = function() with(sleep, data.frame(y = extra[group == 2] - extra[group == 1])),
  oxygen = function() with(BOD, data.frame(y = demand, Time)),
  stack = function() with(stackloss, data.frame(y = stack.loss, Air.Flow, Water.Temp, Acid.Conc.)),
  crime = function() standardised(subset(MASS::UScrime, select = -c(So, Po2, U1))),
  simulated = function() {
    set.seed(1)
    x <- matrix(rnorm(200 * 19), 200)
    data.frame(y = 1 + drop(x %*% seq(0.4, 1, length.out = 19)) + rnorm(200), x)
  },
  growth = function() {
    loaded <- new.env()
    data("datafls", package = "BMS", envir = loaded)
    standardised(setNames(loaded$datafls, make.names(names(loaded$datafls))))
  }
)

named_table <- function(name) tables[[name]]()

logistic_draws <- function(data) {
  as.data.frame(rstanarm::stan_glm(
    y ~ ., stats::binomial(), data,
    prior = rstanarm::normal(0, 1), chains = 4, cores = 1, seed = 1, refresh = 0
  ))
}

# Returns the draws of each coefficient, and the log weights that turn them into draws under
# impreg's model: flat on the coefficients that `mean` leaves out, and 1/sigma on sigma.
weighted_draws <- function(data, mean, sd, draws_per_chain) {
  x <- as.matrix(data[names(data) != "y"])
  model <- y ~ .
  if ("(Intercept)" %in% names(mean)) {
    # rstanarm's prior on the intercept applies after centring, so a column of ones replaces it.
    x <- cbind(x, `(Intercept)` = 1)
    data$ones <- 1
    model <- y ~ 0 + .
  }
  # It cannot mix flat and normal priors. The flat ones get its usual wide normal for now.
  is_flat <- !colnames(x) %in% names(mean)
  wide <- 2.5 * stats::sd(data$y) / apply(x, 2, stats::sd)
  location <- unname(ifelse(is_flat, 0, mean[colnames(x)]))
  scale <- unname(ifelse(is_flat, wide, sd[colnames(x)]))
  fit <- rstanarm::stan_glm(
    model,
    data = data, prior = rstanarm::normal(location, scale, autoscale = FALSE),
    prior_intercept = NULL, prior_aux = NULL,
    chains = 4, cores = 1, warmup = 1000, iter = 1000 + draws_per_chain, seed = 1, refresh = 0
  )
  draws <- as.data.frame(fit)
  names(draws)[names(draws) == "ones"] <- "(Intercept)"
  log_weight <- -log(draws$sigma)
  for (name in colnames(x)[is_flat]) {
    log_weight <- log_weight - dnorm(draws[[name]], 0, wide[[name]], log = TRUE)
  }
  draws$log_weight <- log_weight
  draws
}
