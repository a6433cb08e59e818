flat_fit <- function(model, name) impreg(model, mean = stats::setNames(list(0), name), n0 = 0)

expect_as_emmeans <- function(rows, grid) {
  theirs <- as.data.frame(stats::confint(grid, adjust = "none"))
  numbers <- utils::tail(seq_along(theirs), 5L)[c(1L, 1L, 2L, 4L, 5L)]
  ours <- rows[c("mean_lower", "mean_upper", "ls_se", "ci_lower", "ci_upper")]
  expect_equal(unname(as.matrix(ours)), unname(as.matrix(theirs[numbers])))
}

test_that("a list, a named vector and a matrix give labelled rows", {
  fit <- impreg(mpg ~ wt + hp, mtcars, mean = list(wt = c(-6, -2)), n0 = c(2, 10))
  rows <- lincom(fit, list(Weight = "wt", Both = c(wt = 1, hp = 50)), threshold = c(Both = -5))
  expect_equal(rownames(rows), c("Weight", "Both"))
  expect_equal(rows["Both", ], lincom(fit, "wt + 50 * hp", threshold = -5), ignore_attr = TRUE)
  matrix <- rbind(Weight = c(hp = 0, wt = 1), Both = c(50, 1))
  expect_equal(lincom(fit, matrix, threshold = c(Both = -5)), rows)
  expect_equal(rownames(lincom(fit, c("wt", Both = "wt + hp"))), c("wt", "Both"))
  expect_equal(prior_lincom(fit, c(Twice = "2 * wt"))["Twice", "mean_lower"], -12)
  expect_equal(lincom(fit, list(wt = 1, hp = 50)), lincom(fit, "wt + 50 * hp"))
  expect_error(lincom(fit, diag(3)), "named by coefficient", class = "impreg_error")
})

test_that("at n0 = 0, adjusted means and contrasts are those of emmeans", {
  births <- MASS::birthwt
  births$lwt[3L] <- NA
  model <- lm(
    bwt ~ smoke * factor(race) + poly(age, 2) + log(lwt), births,
    weights = 1 + ftv, contrasts = list("factor(race)" = "contr.sum")
  )
  fit <- flat_fit(model, "smoke")
  grids <- function(source) {
    means <- emmeans::emmeans(source, ~ race | smoke, data = stats::na.omit(births))
    list(means, graphics::pairs(means), emmeans::contrast(means, "poly"))
  }
  Map(grids(model), grids(fit), f = function(of_model, of_fit) {
    expect_as_emmeans(lincom(fit, of_model), of_model)
    expect_as_emmeans(lincom(fit, of_fit), of_model)
  })
  expect_equal(rownames(lincom(fit, grids(fit)[[2L]]))[4L], "race1 - race2, smoke = 1")
})

test_that("a list of grids, and cells without data", {
  looms <- transform(warpbreaks[-(1:9), ], z = seq_len(45L) %% 3)
  model <- lm(breaks ~ wool * tension + z, looms)
  fit <- suppressWarnings(flat_fit(model, "z"))
  both <- emmeans::emmeans(fit, pairwise ~ wool * tension)
  rows <- lincom(fit, both)
  expect_as_emmeans(rows[1:6, ], emmeans::emmeans(model, ~ wool * tension))
  expect_equal(nrow(rows), 21L)
  expect_true(is.na(rows["wool = A, tension = L", "verdict"]))
})

test_that("a grid that would mislead is refused", {
  model <- lm(weight ~ group, PlantGrowth, contrasts = list(group = "contr.sum"))
  fit <- flat_fit(model, "group1")
  helmert <- update(model, contrasts = list(group = "contr.helmert"))
  expect_error(lincom(fit, emmeans::emmeans(helmert, "group")), "not those of the fit")
  expect_error(summary(emmeans::emmeans(fit, "group")), "Pass the grid on")
  expect_error(lincom(fit, summary(emmeans::emmeans(model, "group"))), "the grid itself")

  counts <- glm(carb ~ factor(cyl) + offset(log(wt)), poisson, mtcars)
  fit <- impreg(counts, mean = list("factor(cyl)6" = 0), sd = list("factor(cyl)6" = 1))
  expect_error(lincom(fit, emmeans::emmeans(counts, "cyl")), "offset = 0")
  rates <- emmeans::emmeans(counts, "cyl", offset = 0)
  expect_equal(lincom(fit, rates, exponentiate = TRUE)$ls, exp(summary(rates)$emmean))
  expect_error(lincom(fit, emmeans::regrid(rates)), "without regrid")
  expect_error(lincom(fit, update(rates, type = "response")), "exponentiate")
})
