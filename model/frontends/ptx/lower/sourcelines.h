#pragma once

#include "model/frontends/ptx/syntax/module.h"
#include "model/program/ir/accesses.h"
#include "model/program/ir/kerneloptions.h"

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <vector>

namespace coalescope::ptx {

/// The path of the file that a function was written in; empty without line information. Its text is kept among the
/// headers, under the last part of that path.
std::string sourcePathOf(const Module& module, const Function& function);

/// Ties instructions to the lines of the source. Code that was inlined from another file counts as the line that called
/// it. Without line information, a place is one in the PTX.
class SourceLines {
public:
    SourceLines(const Module& module, const Function& entry, const Headers& texts, ir::Source& source);

    const std::string& file() const { return m_file; }
    /// The source from where it names the kernel; empty if it is not here.
    std::string_view textFromKernel(const std::string& name) const;
    Place placeOf(const Statement& statement) const;
    ir::Span spanOf(const Statement& statement) { return spanOf(placeOf(statement)); }
    /// Its label, its place and the calls that led to it. `array` is empty if it is not known.
    ir::WrittenAccess describe(const Statement& statement, const std::string& array, Operation operation,
                               const Term& address);

private:
    /// Innermost first.
    std::vector<Place> placesOf(const Statement& statement) const;
    std::string_view lineAt(const Place& place) const;
    ir::Span spanOf(const Place& place);

    const Module& m_module;
    ir::Source& m_source;
    std::string m_file;
    std::string_view m_text;
    std::vector<std::string_view> m_lines;
    std::int64_t m_firstLine = 1;
    std::map<std::tuple<std::string, std::int64_t, int>, ir::Span> m_spans;
};

} // namespace coalescope::ptx
