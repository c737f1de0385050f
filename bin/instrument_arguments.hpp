// The arguments that say what is measured: the quantity, its axis, the slit, and how closely it is computed.
#pragma once

#include "bin/command.hpp"
#include "bin/tables.hpp"

namespace cli {

/// A model's options, with the arrays that they lack until they are used.
struct Instrument {
    /// They point into this and `gases`.
    [[nodiscard]] trifid::ModelOptions options_for(const std::vector<const char *> &gases) const;

    trifid::ModelOptions options{TRIFID_QUANTITY_ABSORPTION_COEFFICIENT};
    Curve points, slit;
};

class InstrumentArguments {
public:
    /// A fit's data bring the points.
    void declare(Command &command, bool for_fit);

    /// Whether it is the absorption coefficient, on even wavenumbers and with whole wings.
    [[nodiscard]] bool is_plain() const;
    [[nodiscard]] Instrument instrument() const;
    /// At those of the data's points that are in any --range. `path` is their file.
    [[nodiscard]] Instrument instrument_at(Curve data, const std::string &path) const;
    [[nodiscard]] std::vector<std::string> inputs() const;

private:
    [[nodiscard]] Instrument with_no_grid(trifid_axis axis) const;
    [[nodiscard]] trifid_axis axis() const;
    [[nodiscard]] std::pair<double, double> range(trifid_axis axis) const;
    void set_step(Instrument &made) const;
    void set_slit(Instrument &made) const;

    std::vector<std::string> range_;
    std::string quantity_ = "absorption-coefficient", axis_, step_, resolving_power_, points_, slit_, background_,
                wing_cut_;
    std::string tolerance_, method_ = "auto", sampling_ = "point";
};

} // namespace cli
