#pragma once

#include "model/inputs/profile/profile.h"
#include "model/support/error.h"

#include <string>
#include <string_view>
#include <vector>

namespace coalescope::nsight {

/// Gathers the launches and their metrics. Numbers are read last, once the whole export has shown its locale.
/// Everything here throws InputError.
class Collector {
public:
    explicit Collector(const MetricNames& wanted);

    void nextLine() { ++m_line; }
    /// Does `read`, and gives its errors the present line.
    template <typename Read>
    auto onThisLine(Read read) const
    {
        try {
            return read();
        } catch (const InputError& error) {
            fail(error.cause());
        }
    }
    [[noreturn]] void fail(const std::string& cause) const;

    ProfiledLaunch& startLaunch(std::string_view kernel);
    /// The last one. A table that was cut out of an export has a launch without a name.
    ProfiledLaunch& launch();
    bool hasLaunch() const { return !m_launches.empty(); }
    /// Each is as the export writes it, and may be empty.
    void describeLaunch(std::string_view grid, std::string_view block, std::string_view capability,
                        std::string_view invocations);

    /// The wanted metric that a name or a label stands for; empty if there is none.
    std::string_view metricNamed(std::string_view label) const;
    /// `metric` comes from `metricNamed`.
    void addMetric(std::string_view metric, std::string_view unit, std::string_view value);
    /// One piece of advice, on one line. The details page gives some totals nowhere else.
    void addAdvice(std::string_view text);

    std::vector<ProfiledLaunch> finish();

private:
    struct Cell {
        std::size_t launch = 0;
        std::string_view metric;
        std::string text;
        double scale = 1;
        bool isWhole = false;
        std::int64_t line = 0;
    };

    const MetricNames& m_wanted;
    std::vector<ProfiledLaunch> m_launches;
    std::vector<Cell> m_cells;
    std::int64_t m_line = 0;
};

} // namespace coalescope::nsight
