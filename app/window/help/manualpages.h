// The manual is the folder docs, compiled in as it stands. These functions read it, and know no widget.
#pragma once

#include <QString>
#include <QUrl>

#include <vector>

namespace coalescope {

/// A line of the contents page.
struct ManualEntry {
    QString title;
    QUrl page; ///< empty for a heading
};

/// The address of a file of the folder docs, such as "tiles.md#layouts".
QUrl manualUrl(const QString& name);
QUrl manualContentsUrl();
/// Where the file lies among the program's resources.
QString manualResourceOf(const QUrl& url);
/// False for the web, and for files that only a checkout has.
bool isManualPage(const QUrl& url);
QString manualMarkdownOf(const QUrl& page);
/// The headings and the pages that the contents page lists, in its order.
std::vector<ManualEntry> manualContents();
/// The pages under its first heading.
std::vector<ManualEntry> manualGuides();
/// The name by which a link finds a heading, as GitHub forms it.
QString anchorOfHeading(const QString& heading);

} // namespace coalescope
