# Rebuilds each report whose analysis file or data have changed: ./run make -C reports
all: birthweight/birthweight.pdf anorexia/anorexia.pdf crime/crime.pdf unions/unions.pdf \
	walter/walter.pdf birthweight/no-prior.pdf anorexia/borrowing.pdf

define build
impreg run $< $(FLAGS)
impreg verify $@
endef

# A report comes from the analysis file of its own name, or else from its folder's analysis.toml.
.SECONDEXPANSION:
%.pdf: %.toml $$(wildcard $$(@D)/*.csv)
	$(build)

%.pdf: $$(@D)/analysis.toml $$(wildcard $$(@D)/*.csv)
	$(build)

.PHONY: all
