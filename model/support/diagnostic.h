#pragma once

#include "model/support/error.h"

#include <cstdint>
#include <string>
#include <vector>

namespace coalescope {

/// What the user should know about a result that was still produced. Code decides by `kind` and `subject`; `cause` is
/// only for people to read.
struct Diagnostic {
    enum class Kind : std::uint8_t {
        // These leave the counts exact.
        Remark,
        OutOfRange, ///< an access leaves its array, and is counted where it lands
        CannotRun, ///< the launch is past a limit of the GPU, and is counted as if it were not
        LowerBound, ///< the rule gives the least that the hardware needs

        // With any of these, a count could differ.
        NotCounted, ///< code that may access memory was passed over
        UnknownAddress,
        UnknownCondition,
        Misaligned,
        Guessed, ///< one of several readings was taken
        Invented, ///< nothing gives a value, so a plausible one stands in
        CompilerMayDiffer,
        Optimised, ///< the count is right for the source as written, but the compiler is known to change it
        Estimated, ///< from a sample
        Skipped, ///< a part of the input was left out
    };

    /// What a diagnostic is about, where that is more than its place.
    struct Subject {
        std::string name; ///< of an array, a parameter or a function
        std::vector<int> accesses; ///< indices into the kernel's sites
        std::string otherValue; ///< where the name can be read in two ways: set it to this for the other one

        bool operator==(const Subject&) const = default;
    };

    Kind kind = Kind::Remark;
    std::string cause;
    Place place = {};
    Subject subject = {};

    bool clearsExact() const { return kind >= Kind::NotCounted; }
    /// Whether even the count of the source as written could differ.
    bool leavesGap() const { return clearsExact() && kind != Kind::Optimised; }
    bool concernsAccess(int access) const;
    /// The place and the cause.
    std::string text() const;

    bool operator==(const Diagnostic&) const = default;
};

/// Null if the counts are exact.
const Diagnostic* firstThatClearsExact(const std::vector<Diagnostic>& diagnostics);

/// Adds those of `more` that are not there yet.
void addWarnings(std::vector<Diagnostic>& warnings, const std::vector<Diagnostic>& more);

constexpr std::size_t mostWarnings = 50;
/// Adds a warning unless it is there already. Past `mostWarnings`, one last entry stands for all the rest.
void addWarning(std::vector<Diagnostic>& warnings, Diagnostic warning);

} // namespace coalescope
