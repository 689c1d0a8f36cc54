#include "app/window/help/welcomebar.h"

#include "views/controls/controls.h"
#include "views/scene/theme.h"

#include <QSettings>

namespace coalescope {

namespace {

constexpr const char* welcomedKey = "window/welcomed";

/// A button as large as a card, with a sentence under its name.
QPushButton* makeWayIn(const QString& name, const QString& sentence)
{
    QPushButton* button = named(makeButton({}), name);
    button->setAccessibleDescription(sentence);
    button->setProperty("role", "way");
    button->setCursor(Qt::PointingHandCursor);
    button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
    QLabel* title = makeLabel(name + "  →", "link");
    title->setFont(fontOf(type::figure));
    QLabel* words = makeLabel(sentence, "note");
    words->setWordWrap(true);
    QVBoxLayout* column = makeColumn(button);
    column->setContentsMargins(metrics::panelPadding, 0, static_cast<int>(metrics::space), 0);
    column->setSpacing(static_cast<int>(metrics::gap) / 2);
    column->addStretch();
    column->addWidget(title);
    column->addWidget(words);
    column->addStretch();
    return button;
}

} // namespace

WelcomeBar::WelcomeBar(QWidget* parent)
    : QFrame(parent)
{
    named(this, "Welcome");
    setProperty("role", "lesson");
    setSizePolicy(QSizePolicy::Preferred, QSizePolicy::Fixed);
    hide();

    auto* greeting = new QWidget;
    greeting->setFixedWidth(metrics::inputPanelWidth - 2 * metrics::panelPadding);
    QLabel* title = makeLabel("Welcome to Coalescope");
    title->setFont(fontOf(type::figure));
    QLabel* words
        = makeLabel("Below, 32 GPU threads each read one float. Move a slider, and see what memory does.", "note");
    words->setWordWrap(true);
    QVBoxLayout* column = makeColumn(greeting);
    column->setSpacing(static_cast<int>(metrics::gap) / 2);
    column->addStretch();
    column->addWidget(title);
    column->addWidget(words);
    column->addStretch();

    QPushButton* learn = makeWayIn("Learn coalescing", "Start the course. Its first unit takes a quarter of an hour.");
    QPushButton* analyse = makeWayIn("Analyse my kernel", "Paste CUDA code, and see which lines waste memory traffic.");
    QPushButton* figure = makeWayIn("Make a figure", "Export the picture for a paper, a slide or a web page.");
    QPushButton* manual = named(makeButton("Manual", "F1"), "Open the manual");
    QPushButton* close = named(makeButton("Close", "Help → Welcome brings this back"), "Close the welcome");

    QHBoxLayout* row = makeRow({greeting, learn, analyse, figure}, this);
    row->setContentsMargins(QMargins() + metrics::panelPadding);
    row->setSpacing(metrics::panelPadding);
    for (QPushButton* way : {learn, analyse, figure})
        row->setStretchFactor(way, 1);
    QVBoxLayout* aside = makeColumn(nullptr);
    aside->addWidget(manual);
    aside->addWidget(close);
    row->addLayout(aside);

    for (QPushButton* button : {learn, analyse, figure, close}) {
        connect(button, &QPushButton::clicked, this, [this] {
            QSettings().setValue(welcomedKey, true);
            emit answered();
        });
    }
    connect(learn, &QPushButton::clicked, this, &WelcomeBar::learnChosen);
    connect(analyse, &QPushButton::clicked, this, &WelcomeBar::analyseChosen);
    connect(figure, &QPushButton::clicked, this, &WelcomeBar::figureChosen);
    connect(manual, &QPushButton::clicked, this, &WelcomeBar::manualRequested);
}

bool WelcomeBar::isDue()
{
    return !QSettings().value(welcomedKey).toBool();
}

} // namespace coalescope
