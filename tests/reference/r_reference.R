# Writes the r_* files beside it. From the repository root: Rscript tests/reference/r_reference.R

read_shipped <- function(name) {
  read.csv(sprintf("slr_widgets/datasets/data/%s.csv", name), encoding = "UTF-8")
}
select_pair <- function(table, x, y) na.omit(data.frame(x = table[[x]], y = table[[y]]))
select_part <- function(table, value) table[table[[1]] == value, ]

co2 <- select_pair(read_shipped("co2"), 1, 2)
co2$x <- as.numeric(as.Date(co2$x) - min(as.Date(co2$x)))
sets <- list(
  followers = select_pair(read_shipped("followers"), 1, 2),
  four_points = select_pair(read_shipped("four_points"), 1, 2),
  five_points = select_pair(read_shipped("five_points"), 1, 2),
  cars = select_pair(read_shipped("cars"), 1, 2),
  iris = select_pair(read_shipped("iris"), 2, 1),
  datasaurus = select_pair(select_part(read_shipped("datasaurus"), "dino"), 2, 3),
  galton = select_pair(read_shipped("galton"), 1, 2),
  penguins = select_pair(read_shipped("penguins"), 3, 4),
  florida = select_pair(read_shipped("florida"), 2, 4),
  engel = select_pair(read_shipped("engel"), 1, 2),
  co2 = co2
)
for (numeral in c("I", "II", "III", "IV")) {
  sets[[paste("anscombe", numeral)]] <- select_pair(select_part(read_shipped("anscombe"), numeral), 2, 3)
}

fits <- points <- NULL
for (name in names(sets)) for (through_origin in c(FALSE, TRUE)) {
  data <- sets[[name]]
  model <- if (through_origin) lm(y ~ 0 + x, data) else lm(y ~ x, data)
  report <- summary(model)
  slope <- report$coefficients["x", ]
  intercept <- if (through_origin) c(0, NaN) else report$coefficients[1, ]
  at <- data.frame(x = 1.25 * max(data$x))
  band <- predict(model, at, interval = "confidence", level = 0.9)
  new <- predict(model, at, interval = "prediction", level = 0.99)
  fits <- rbind(fits, data.frame(
    name, through_origin, n = nrow(data), slope = slope[1], intercept = intercept[1],
    slope_se = slope[2], intercept_se = intercept[2], t_value = slope[3], p_value = slope[4],
    f_value = report$fstatistic[1], r = cor(data$x, data$y), r_squared = report$r.squared,
    adjusted_r_squared = report$adj.r.squared,
    residual_sd = report$sigma, ss_explained = anova(model)[1, 2], ss_residual = deviance(model),
    x_mean = mean(data$x), y_mean = mean(data$y), x_sd = sd(data$x), y_sd = sd(data$y),
    slope_low = confint(model)["x", 1], slope_high = confint(model)["x", 2],
    at = at$x, prediction = band[1], mean_low_90 = band[2], mean_high_90 = band[3],
    new_low_99 = new[2], new_high_99 = new[3]
  ))

  each <- data.frame(
    name, through_origin, index = seq_len(nrow(data)) - 1,
    fitted = fitted(model), residuals = resid(model), leverage = hatvalues(model),
    cooks_distance = cooks.distance(model), standardized_residuals = rstandard(model),
    studentized_residuals = rstudent(model)
  )
  # Every point of a small set; of a large one, an even spread and the most extreme.
  kept <- c(
    round(seq(1, nrow(data), length.out = 15)), which.max(each$leverage),
    which.max(each$cooks_distance), which.max(abs(each$studentized_residuals))
  )
  points <- rbind(points, each[sort(unique(kept)), ])
}

tests <- calibrations <- NULL
for (name in names(sets)) {
  data <- sets[[name]]
  model <- lm(y ~ x, data)
  df <- model$df.residual
  for (alternative in c("two.sided", "less", "greater")) {
    critical_value <- qt(switch(alternative, two.sided = 0.95, less = 0.1, greater = 0.9), df)
    create_row <- function(parameter, null_value, estimate, statistic, p_value, interval) {
      data.frame(
        name, parameter, alternative = sub(".", "-", alternative, fixed = TRUE), null_value,
        estimate, statistic, degrees_of_freedom = df, p_value, critical_value,
        low = interval[1], high = interval[2]
      )
    }
    for (index in 1:2) {
      # An offset makes lm itself test a null value other than 0.
      null_value <- signif(0.8 * coef(model)[[index]], 2)
      shift <- null_value * (if (index == 1) rep(1, nrow(data)) else data$x)
      t <- summary(lm(y ~ x + offset(shift), data))$coefficients[index, 3]
      p <- switch(alternative, two.sided = 2 * pt(-abs(t), df), less = pt(t, df), pt(-t, df))
      tests <- rbind(tests, create_row(
        c("intercept", "slope")[index], null_value, coef(model)[[index]], t, p,
        confint(model, level = 0.9)[index, ]
      ))
    }
    for (method in c("pearson", "spearman")) {
      test <- cor.test(data$x, data$y, method = method, alternative = alternative, exact = FALSE)
      values <- if (method == "spearman") lapply(data, rank) else data
      two_sided <- cor.test(values$x, values$y, conf.level = 0.9)
      tests <- rbind(tests, create_row(
        method, 0, test$estimate, two_sided$statistic, test$p.value, two_sided$conf.int
      ))
    }
  }

  # The bounds are found numerically, as the x at which the prediction band reaches y.
  y <- signif(quantile(data$y, 0.7), 3)
  solve_band <- function(column) {
    band <- function(x) predict(model, data.frame(x), interval = "prediction", level = 0.8)
    uniroot(function(x) band(x)[column] - y, range(data$x), extendInt = "yes", tol = 1e-13)$root
  }
  is_bounded <- summary(model)$coefficients[2, 4] < 0.2
  bounds <- if (is_bounded) sort(c(solve_band(2), solve_band(3))) else c(NaN, NaN)
  # Errors of the line through the odd rows, on the even rows.
  is_training <- seq_len(nrow(data)) %% 2 == 1
  errors <- if (var(data$x[is_training]) == 0) NaN else
    data$y[!is_training] - predict(lm(y ~ x, data[is_training, ]), data[!is_training, ])
  calibrations <- rbind(calibrations, data.frame(
    name, y, estimate = solve_band(1), low = bounds[1], high = bounds[2],
    mse = mean(errors^2), rmse = sqrt(mean(errors^2)), mae = mean(abs(errors))
  ))
}

transforms <- list(
  none = c(identity, identity), log = c(log, exp), log10 = c(log10, function(v) 10^v),
  sqrt = c(sqrt, function(v) v^2), reciprocal = c(function(v) 1 / v, function(v) 1 / v),
  square = c(function(v) v^2, sqrt)
)
curve_pairs <- list(
  c("none", "log"), c("log", "log"), c("log10", "log10"), c("log", "log10"), c("log", "none"),
  c("none", "sqrt"), c("reciprocal", "reciprocal"), c("square", "none"), c("square", "square")
)
curves <- NULL
for (name in c("cars", "penguins", "galton")) for (pair in curve_pairs) {
  data <- sets[[name]]
  x_transform <- transforms[[pair[1]]]
  y_transform <- transforms[[pair[2]]]
  model <- lm(y ~ x, data.frame(x = x_transform[[1]](data$x), y = y_transform[[1]](data$y)))
  at <- quantile(data$x, if (pair[2] == "reciprocal") 0.02 else 0.9)
  invert_band <- function(interval) {
    band <- predict(model, data.frame(x = x_transform[[1]](at)), interval = interval, level = 0.9)
    sort(y_transform[[2]](band))
  }
  band <- invert_band("confidence")
  new <- invert_band("prediction")
  curves <- rbind(curves, data.frame(
    name, x_transform = sub("none", "", pair[1]), y_transform = sub("none", "", pair[2]),
    intercept = coef(model)[1], slope = coef(model)[2], at, prediction = band[2],
    mean_low = band[1], mean_high = band[3], new_low = new[1], new_high = new[3]
  ))
}

tables <- list(
  fits = fits, points = points, tests = tests, calibrations = calibrations, curves = curves
)
for (name in names(tables)) {
  path <- sprintf("tests/reference/r_%s.csv", name)
  write.csv(tables[[name]], path, row.names = FALSE, na = "nan", quote = FALSE)
}

options(useFancyQuotes = FALSE)
sink("tests/reference/r_summaries.txt")
for (name in names(sets)) for (formula in c(y ~ x, y ~ 0 + x)) {
  cat("#", name, "\n")
  print(summary(eval(bquote(lm(.(formula), sets[[name]])))))
}
sink()
