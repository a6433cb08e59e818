# A standing set of models, awkward ones among them. The rpy2 bridge's tests fit them too.

gappy <- transform(mtcars, gear = as.integer(gear), manual = am == 1, engine = c("V", "s")[vs + 1])
gappy$gear[2] <- NA
gappy$manual[5] <- NA
gappy$engine[9] <- NA
gappy$wt[12] <- NaN
gappy$carb[c(14, 20)] <- NA
gappy$cyl <- factor(replace(gappy$cyl, 17, NA))

# One level has no complete row.
thinned <- iris
thinned$Sepal.Width[iris$Species == "setosa"] <- NA

summed <- warpbreaks
contrasts(summed$tension) <- contr.sum(3)

dated <- transform(airquality, day = as.Date(sprintf("1973-%d-%d", Month, Day)))
dated$noon <- as.POSIXct(paste(dated$day, "12:00"), tz = "UTC")

spaced <- setNames(mtcars[c("mpg", "wt", "cyl")], c("miles per gallon", "<b>x</b>", "$a_1$"))

model_grid <- alist(
  simple = lm(dist ~ speed, cars),
  intercept_only = lm(mpg ~ 1, mtcars),
  no_intercept = lm(mpg ~ 0 + wt + hp, mtcars),
  dot = lm(Fertility ~ ., swiss),
  dot_minus = lm(Ozone ~ . - Solar.R, airquality),
  ill_conditioned = lm(Employed ~ ., longley),
  transformed = lm(log(Volume) ~ log(Girth) + I(Height^2), trees),
  scaled_response = lm(scale(mpg) ~ scale(wt) + hp, mtcars),
  logical_response = lm(am == 1 ~ wt, mtcars),
  integer_response = lm(Temp ~ Month + Day, airquality),
  one_factor = lm(weight ~ group, PlantGrowth),
  factor_call = lm(mpg ~ factor(cyl) + wt, mtcars),
  releveled = lm(weight ~ relevel(feed, "soybean"), chickwts),
  cut_levels = lm(mpg ~ cut(hp, c(0, 100, 200, 400)), mtcars),
  cell_means = lm(breaks ~ 0 + tension + wool, warpbreaks),
  slopes_without_intercept = lm(Sepal.Length ~ 0 + Petal.Width:Species, iris),
  later_factor_without_intercept = lm(mpg ~ 0 + hp + wt:factor(am) + hp:factor(cyl), mtcars),
  logical_without_intercept = lm(mpg ~ 0 + I(am == 1) + factor(cyl), mtcars),
  crossed = lm(breaks ~ wool * tension, warpbreaks),
  three_way = lm(yield ~ N * P * K, npk),
  nested = lm(breaks ~ wool / tension, warpbreaks),
  squared_terms = lm(mpg ~ (wt + hp + qsec)^2, mtcars),
  factor_by_number = lm(len ~ supp * dose, ToothGrowth),
  ordered = lm(ncases ~ agegp + alcgp, esoph),
  ordered_interaction = lm(len ~ ordered(dose) * supp, ToothGrowth),
  sum_contrasts = lm(breaks ~ wool * tension, warpbreaks,
    contrasts = list(wool = "contr.sum", tension = "contr.sum")
  ),
  helmert_function = lm(count ~ spray, InsectSprays, contrasts = list(spray = contr.helmert)),
  last_as_reference = lm(weight ~ feed, chickwts, contrasts = list(feed = "contr.SAS")),
  narrow_contrasts = lm(weight ~ group, PlantGrowth,
    contrasts = list(group = cbind(trend = c(-1, 0, 1)))
  ),
  contrasts_on_column = lm(breaks ~ tension + wool, summed),
  contrasts_in_formula = lm(breaks ~ C(tension, helmert) + wool, warpbreaks),
  orthogonal_polynomial = lm(dist ~ poly(speed, 3), cars),
  linear_polynomial = lm(dist ~ poly(speed, 1), cars),
  raw_polynomial = lm(dist ~ poly(speed, 3, raw = TRUE), cars),
  two_way_polynomial = lm(mpg ~ poly(wt, hp, degree = 2), mtcars),
  natural_spline = lm(Ozone ~ splines::ns(Temp, 3) + Wind, airquality),
  spline_by_factor = lm(mpg ~ splines::bs(wt, degree = 2) * factor(am), mtcars),
  matrix_column = lm(mpg ~ cbind(wt, hp) + cbind(qsec + 0, drat + 0), mtcars),
  weighted = lm(mpg ~ wt + hp, mtcars, weights = 1 / disp),
  zero_weights = lm(mpg ~ wt + factor(cyl), mtcars, weights = carb - 1),
  missing_weights = lm(mpg ~ hp, gappy, weights = carb),
  offset_term = lm(mpg ~ wt + offset(-hp / 50), mtcars),
  offset_argument = lm(mpg ~ wt + offset(qsec), mtcars, offset = log(hp), weights = gear),
  subset_drops_a_level = lm(Sepal.Length ~ Species + Petal.Width, iris, Species != "setosa"),
  subset_of_a_basis = lm(dist ~ poly(speed, 2), cars, subset = speed > 8),
  missing_numbers = lm(Ozone ~ Solar.R + Wind, airquality),
  missing_of_each_type = lm(mpg ~ gear + manual + engine + wt + cyl, gappy),
  missing_excluded = lm(Ozone ~ Solar.R + factor(Month), airquality, na.action = na.exclude),
  missing_drops_a_level = lm(Sepal.Length ~ Species + Sepal.Width, thinned),
  missing_drops_a_text = lm(Sepal.Length ~ as.character(Species) + Sepal.Width, thinned),
  missing_as_a_level = lm(mpg ~ addNA(cyl), gappy),
  aliased_sum = lm(mpg ~ qsec + wt + hp + I(wt + hp), mtcars),
  aliased_empty_cell = lm(mpg ~ wt + factor(cyl) * factor(gear), mtcars),
  aliased_constant_logical = lm(mpg ~ wt + I(hp > 0), mtcars),
  dates = lm(Temp ~ day + Wind, dated),
  times = lm(Temp ~ Wind + noon, dated),
  time_series = lm(Nile ~ time(Nile)),
  odd_names = lm(`miles per gallon` ~ `<b>x</b>` * factor(`$a_1$`), spaced)
)

# A coefficient that is neither aliased nor part of a dependency, so that it can take a prior.
free_coefficient <- function(model) {
  names(coef(model))[if (anyNA(coef(model))) 2L else 1L]
}
