// Which columns of a table hold a curve's places, values and errors, and what their names say that they are.
#include "request/curve_columns.hpp"

#include "io/unicode.hpp"
#include "request/spectral_axis.hpp"

namespace trifid {
namespace {

constexpr std::string_view wavelength_words = " wavelength wavelengths lambda wl wvl wave wav ",
                           wavenumber_words = " wavenumber wavenumbers wn waveno ",
                           frequency_words = " frequency frequencies freq ",
                           other_axis_words = " pixel pixels pix channel time index velocity raman point ";
/// Those that may stand in brackets, as JCAMP-DX's units do.
constexpr std::string_view axis_words = " wavelength wavenumber wavenumbers frequency ",
                           value_words = " t absorbance abs transmittance transmission emissivity radiance reflectance "
                                         "kubelka-munk intensity signal value data base e 10 decadic napierian natural "
                                         "normalised normalized measured i/i0 cross-section ";

constexpr std::pair<std::string_view, trifid_quantity> quantity_words[] = {
    {" absorbance absorbances abs ", TRIFID_QUANTITY_ABSORBANCE},
    {" transmittance transmission transmissivity trans i/i0 ", TRIFID_QUANTITY_TRANSMITTANCE},
    {" emissivity emittance absorptance ", TRIFID_QUANTITY_EMISSIVITY},
    {" radiance ", TRIFID_QUANTITY_RADIANCE},
    {" tau optical-depth opticaldepth ", TRIFID_QUANTITY_OPTICAL_DEPTH},
    {" cross-section crosssection xsec xsc xs ", TRIFID_QUANTITY_CROSS_SECTION},
    {" absorption-coefficient abscoeff alpha kappa ", TRIFID_QUANTITY_ABSORPTION_COEFFICIENT}};

bool begins_with(const ColumnName &name, std::string_view symbols)
{
    ColumnName first = name;
    first.words.resize(std::min<std::size_t>(name.words.size(), 1));
    return first.says(symbols);
}

std::optional<trifid_quantity> quantity_named(const ColumnName &name)
{
    if ((name.says(" absorbance abs ") || begins_with(name, " a ")) && name.says(" napierian natural e ln "))
        return TRIFID_QUANTITY_OPTICAL_DEPTH;
    if (name.says(" optical ") && name.says(" depth thickness ")) return TRIFID_QUANTITY_OPTICAL_DEPTH;
    if (name.says(" optical ") && name.says(" density ")) return TRIFID_QUANTITY_ABSORBANCE;
    if (name.says(" cross ") && name.says(" section sections ")) return TRIFID_QUANTITY_CROSS_SECTION;
    if (name.says(" absorption abs ") && name.says(" coefficient coeff coef "))
        return TRIFID_QUANTITY_ABSORPTION_COEFFICIENT;
    for (const auto &[words, quantity] : quantity_words)
        if (name.says(words)) return quantity;
    if (begins_with(name, " a ")) return TRIFID_QUANTITY_ABSORBANCE;
    if (begins_with(name, " k ")) return TRIFID_QUANTITY_ABSORPTION_COEFFICIENT;
    if (name.says(" t ")) return TRIFID_QUANTITY_TRANSMITTANCE;
    return std::nullopt;
}

/// For a name that is a formula.
std::optional<trifid_quantity> quantity_of_formula(const std::string &name)
{
    std::string formula = lower_case(plain_spelling(name));
    std::erase_if(formula,
                  [](char letter) { return std::string_view(" _()[]").find(letter) != std::string_view::npos; });
    if (is_among(formula, " -log10t -logt log101/t log1/t -log10i/i0 -logi/i0 log10i0/i logi0/i "))
        return TRIFID_QUANTITY_ABSORBANCE;
    if (is_among(formula, " -lnt ln1/t -lni/i0 lni0/i ")) return TRIFID_QUANTITY_OPTICAL_DEPTH;
    if (formula == "1-t") return TRIFID_QUANTITY_EMISSIVITY;
    return std::nullopt;
}

/// Among columns a, b and c, the first is no absorbance.
bool is_lettered(const NumberTable &table, std::size_t index)
{
    const auto follows = [&](std::size_t k) {
        if (k == 0 || k >= table.columns.size()) return false;
        const std::string &before = table.columns[k - 1].name, &own = table.columns[k].name;
        return before.size() == 1 && own.size() == 1 && own[0] == before[0] + 1;
    };
    return follows(index) || follows(index + 1);
}

bool names_axis(const ColumnName &name)
{
    return name.says(wavelength_words) || name.says(wavenumber_words) || name.says(frequency_words) ||
           name.says(" nu ");
}

} // namespace

PlaceColumn::PlaceColumn(const NumberTable &table, std::size_t its_index) : index(its_index)
{
    const std::string &label = table.columns[index].name;
    const ColumnName name(label, axis_words);
    const bool has_unit = !name.unit_words.empty() && (name.is_unit_sure || names_axis(name));
    if (has_unit) unit = name.unit;
    is_of_wavenumbers = name.says(wavenumber_words) || (name.says(" wave ") && name.says(" number numbers "));
    is_of_wavelengths = name.says(wavelength_words) && !is_of_wavenumbers;
    is_of_frequencies = name.says(frequency_words);
    is_generic =
        name.words.empty() || name.says(" x nu dnu offset shift delta detuning position place axis col column ");
    if (name.says(" air ") || name.says(" vac vacuum ")) is_in_air = name.says(" air ");
    const bool is_length = unit && unit->dimension == Dimension::length;
    if ((has_unit &&
         (!unit || !is_spectral(*unit) || (is_length ? is_of_wavenumbers || is_of_frequencies : is_of_wavelengths))) ||
        name.says(" raman ") || (name.says(other_axis_words) && !names_axis(name) && !unit) ||
        (!names_axis(name) && !unit && quantity_named(name) > TRIFID_QUANTITY_ABSORPTION_COEFFICIENT))
        table.refuse(text("column '", label,
                          "' is not understood as a spectral axis; name it as wavenumber (cm-1), "
                          "wavelength (nm) or frequency (THz)"));
}

ValueColumn::ValueColumn(const NumberTable &table, std::size_t its_index)
    : index(its_index), name(table.columns[index].name, value_words),
      quantity(quantity_of_formula(table.columns[index].name))
{
    if (quantity) {
        name = ColumnName("");
        return;
    }
    role = name.says(" ivar ")           ? inverse_variances
           : name.says(" variance var ") ? variances
           : name.says(" error errors err sigma std sd stdev stddev uncertainty uncertainties unc noise ") ? errors
                                                                                                           : values;
    is_foreign =
        name.says(" reflectance reflectivity kubelka-munk km irradiance interferogram temperature pressure time "
                  "od log ln lg -log -ln 1-t dispersion phase ") ||
        lower_case(table.columns[index].name).starts_with("%r") ||
        (name.unit && name.is_unit_sure && name.unit->dimension == Dimension::temperature);
    if (!is_foreign && !is_lettered(table, index)) quantity = quantity_named(name);
    if (!quantity && !name.is_unit_sure) name.unit_words.clear(), name.unit.reset();
    is_generic =
        name.words.empty() || name.says(" y value values data signal intensity i flux spectrum measured measurement "
                                        "observed counts response absorption emission col column ");
    if (!quantity && name.unit && name.unit->dimension == Dimension::area) quantity = TRIFID_QUANTITY_CROSS_SECTION;
    if (!quantity && name.unit && name.unit->dimension >= Dimension::radiance_per_wavenumber &&
        name.unit->dimension <= Dimension::radiance_per_frequency)
        quantity = TRIFID_QUANTITY_RADIANCE;
}

std::size_t find_places(const NumberTable &table)
{
    for (const bool by_unit : {false, true})
        for (std::size_t k = 0; k < table.columns.size(); k++) {
            const ColumnName name(table.columns[k].name, axis_words);
            const bool has_axis_unit =
                name.unit && name.is_unit_sure && is_spectral(*name.unit) && !quantity_named(name);
            if (by_unit ? has_axis_unit || (name.words.size() == 1 && name.says(" x "))
                        : names_axis(name) && ValueColumn(table, k).role == ValueColumn::values)
                return k;
        }
    const std::vector<std::size_t> numeric = table.numeric_columns();
    // Of two, one that is named as a quantity is the values.
    const bool is_reversed = numeric.size() == 2 && ValueColumn(table, numeric[0]).quantity &&
                             !ValueColumn(table, numeric[1]).quantity && !ValueColumn(table, numeric[1]).is_generic;
    return numeric.empty() || (!table.has_names() && table.columns.size() == 2) ? 0 : numeric[is_reversed ? 1 : 0];
}

ValueColumns find_values(const NumberTable &table, std::size_t places, std::optional<trifid_quantity> wanted,
                         const std::string &remedy)
{
    std::vector<ValueColumn> values, errors;
    for (std::size_t k = 0; k < table.columns.size(); k++) {
        ValueColumn column(table, k);
        const NumberColumn &cells = table.columns[k];
        const bool is_empty = std::ranges::all_of(cells.values, [](double value) { return std::isnan(value); });
        const bool is_needed = column.quantity || table.columns.size() == 2;
        if (k != places && (is_needed || (!cells.is_text && !(is_empty && cells.words.empty()))))
            (column.role == ValueColumn::values ? values : errors).push_back(std::move(column));
    }
    if (values.empty() && !errors.empty() && errors[0].name.says(" sigma ")) { // which is a cross-section too
        values.push_back(errors[0]);
        errors.erase(errors.begin());
        values[0].quantity = TRIFID_QUANTITY_CROSS_SECTION;
    }
    if (values.size() == 2 && errors.empty() && table.columns[values[1].index].name.empty()) {
        errors.push_back(values[1]);
        values.pop_back();
    }
    std::vector<std::string> unused;
    std::erase_if(errors, [&](const ValueColumn &one) { // those of something else
        const bool is_other = one.is_foreign || names_axis(one.name) || one.name.says(" x ");
        if (is_other) unused.push_back(text("'", table.columns[one.index].name, "'"));
        return is_other;
    });
    const auto prefer = [&](const auto &is_better) {
        if (std::ranges::none_of(values, is_better)) return;
        for (const ValueColumn &other : values)
            if (!is_better(other)) unused.push_back(text("'", table.columns[other.index].name, "'"));
        std::erase_if(values, std::not_fn(is_better));
    };
    prefer([&](const ValueColumn &one) { return !one.is_foreign; });
    prefer([&](const ValueColumn &one) { return wanted && one.quantity == wanted; });
    prefer([&](const ValueColumn &one) { return one.quantity.has_value(); });
    prefer([&](const ValueColumn &one) { return one.is_generic && !table.columns[one.index].name.empty(); });
    if (values.size() != 1 || errors.size() > 1)
        table.refuse(text("it has ", table.columns.size(), table.columns.size() == 1 ? " column" : " columns",
                          ", where places, values and perhaps errors are expected; keep those", remedy));
    return {values[0], errors.empty() ? std::nullopt : std::optional(errors[0]), unused};
}

std::vector<trifid_quantity> quantities_in_title(const NumberTable &table)
{
    std::vector<trifid_quantity> found;
    for (const std::string &word : split_words(lower_case(table.title), " \t\n_,:;/.()[]="))
        for (const auto &[words, quantity] : quantity_words)
            if (word.size() > 5 && is_among(word, words)) found.push_back(quantity);
    return found;
}

} // namespace trifid
