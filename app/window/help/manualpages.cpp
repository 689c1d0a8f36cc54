#include "app/window/help/manualpages.h"

#include <QFile>
#include <QRegularExpression>

#include <algorithm>

namespace coalescope {

QUrl manualUrl(const QString& name)
{
    return {"qrc:/manual/docs/" + name};
}

QUrl manualContentsUrl()
{
    return manualUrl("README.md");
}

QString manualResourceOf(const QUrl& url)
{
    return ':' + url.path();
}

bool isManualPage(const QUrl& url)
{
    return url.scheme() == "qrc" && url.path().endsWith(".md") && QFile::exists(manualResourceOf(url));
}

QString manualMarkdownOf(const QUrl& page)
{
    QFile file(manualResourceOf(page));
    return file.open(QIODevice::ReadOnly | QIODevice::Text) ? QString::fromUtf8(file.readAll()) : QString();
}

std::vector<ManualEntry> manualContents()
{
    static const QRegularExpression entry(R"(^## (.+)|^- \[([^\]]+)\]\(([^)]+)\))",
                                          QRegularExpression::MultilineOption);
    std::vector<ManualEntry> entries{{"Contents", manualContentsUrl()}};
    const QString markdown = manualMarkdownOf(manualContentsUrl());
    for (const QRegularExpressionMatch& match : entry.globalMatch(markdown)) {
        if (match.hasCaptured(1))
            entries.push_back({match.captured(1), {}});
        else if (const QUrl page = manualContentsUrl().resolved(QUrl(match.captured(3))); isManualPage(page))
            entries.push_back({match.captured(2), page});
    }
    return entries;
}

std::vector<ManualEntry> manualGuides()
{
    const std::vector<ManualEntry> entries = manualContents();
    const auto isHeading = [](const ManualEntry& entry) { return entry.page.isEmpty(); };
    const auto first = std::find_if_not(std::ranges::find_if(entries, isHeading), entries.end(), isHeading);
    return {first, std::find_if(first, entries.end(), isHeading)};
}

QString anchorOfHeading(const QString& heading)
{
    static const QRegularExpression punctuation(R"([^\w -])", QRegularExpression::UseUnicodePropertiesOption);
    return heading.toLower().remove(punctuation).replace(' ', '-');
}

} // namespace coalescope
