#include "views/controls/appearance.h"

#include <QApplication>
#include <QFile>
#include <QFont>
#include <QStyle>
#include <QStyleHints>
#include <QWidget>

// Outside any namespace, as the macro requires.
static void loadCoalescopeResources()
{
    Q_INIT_RESOURCE(resources);
}

namespace coalescope {
namespace {

bool isDark(const QPalette& palette)
{
    return palette.color(QPalette::Window).lightness() < 128;
}

QString styleSheetOf(const Theme& theme)
{
    loadCoalescopeResources();
    QFile file(":/style.qss");
    QString sheet = file.open(QIODevice::ReadOnly) ? QString::fromUtf8(file.readAll()) : QString();
    // The tints come first, since their names begin with those of the colours.
    const std::initializer_list<std::pair<const char*, QColor>> colours{{"@goodTint", theme.tint(theme.good, 0.15)},
                                                                        {"@fairTint", theme.tint(theme.fair, 0.15)},
                                                                        {"@poorTint", theme.tint(theme.poor, 0.1)},
                                                                        {"@lessonTint", theme.tint(theme.accent, 0.06)},
                                                                        {"@selected", theme.tint(theme.accent, 0.18)},
                                                                        {"@paper", theme.paper},
                                                                        {"@panel", theme.panel},
                                                                        {"@ink", theme.ink},
                                                                        {"@muted", theme.muted},
                                                                        {"@rule", theme.rule},
                                                                        {"@idle", theme.idle},
                                                                        {"@accent", theme.accent},
                                                                        {"@onColour", theme.onColour},
                                                                        {"@good", theme.good},
                                                                        {"@fair", theme.fair},
                                                                        {"@poor", theme.poor}};
    for (const auto& [name, colour] : colours)
        sheet.replace(name, colour.name());
    return sheet;
}

} // namespace

void applyTheme(const Theme& theme)
{
    QPalette palette(theme.ink, theme.paper, theme.paper, theme.idle, theme.rule, theme.ink, theme.onColour,
                     theme.paper, theme.panel);
    palette.setColor(QPalette::Highlight, theme.accent);
    palette.setColor(QPalette::HighlightedText, theme.onColour);
    palette.setColor(QPalette::Link, theme.accent);
    palette.setColor(QPalette::PlaceholderText, theme.muted);
    palette.setColor(QPalette::AlternateBase, theme.panel);
    for (QPalette::ColorRole role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, theme.idle);
    if (qApp->styleSheet().isEmpty())
        QApplication::setStyle("Fusion");
    QApplication::setPalette(palette);
    qApp->setStyleSheet(styleSheetOf(theme));
    // Last, because a new style brings back the fonts that Windows has for menus and tables.
    QApplication::setFont(fontOf(type::body));
}

const Theme& themeOf(const QWidget* widget)
{
    return Theme::of(isDark(QApplication::palette(widget)) ? Theme::Kind::Dark : Theme::Kind::Light);
}

bool desktopIsDark()
{
#if QT_VERSION >= QT_VERSION_CHECK(6, 5, 0)
    if (const Qt::ColorScheme scheme = QGuiApplication::styleHints()->colorScheme(); scheme != Qt::ColorScheme::Unknown)
        return scheme == Qt::ColorScheme::Dark;
#endif
    static const bool darkAtStart = isDark(QApplication::palette());
    return darkAtStart;
}

void setStyleProperty(QWidget* widget, const char* name, const QVariant& value)
{
    if (widget->property(name) == value)
        return;
    widget->setProperty(name, value);
    // Styling a widget again would bring back the font that it had when it was first styled.
    const QFont font = widget->font();
    const bool hasOwnFont = widget->testAttribute(Qt::WA_SetFont);
    widget->style()->unpolish(widget);
    widget->style()->polish(widget);
    if (hasOwnFont)
        widget->setFont(font);
}

} // namespace coalescope
