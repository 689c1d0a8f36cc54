#include "app/session/files/sourceexport.h"

#include "views/scene/qttext.h"

#include <QRegularExpression>
#include <QRegularExpressionMatch>

namespace coalescope {

ExportedSource sourceForExport(const UserInput& input)
{
    ExportedSource exported{qt(input.source)};
    for (const auto& [name, value] : input.kernelOptions.values) {
        // One word, up to a comment or the end of the line.
        const QRegularExpression definition(R"(^[ \t]*#[ \t]*define[ \t]+)" + QRegularExpression::escape(qt(name))
                                                + R"([ \t]+([\w()-]+)[ \t]*(?=$|//|/\*))",
                                            QRegularExpression::MultilineOption);
        const QRegularExpressionMatch match = definition.match(exported.text);
        if (exported.text.count(definition) == 1)
            exported.text.replace(match.capturedStart(1), match.capturedLength(1), qt(value));
        else
            exported.valuesLeftOut << qt(name) + " = " + qt(value);
    }
    return exported;
}

} // namespace coalescope
