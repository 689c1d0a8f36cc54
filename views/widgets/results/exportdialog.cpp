#include "views/widgets/results/exportdialog.h"

#include "model/analysis/variations.h"
#include "model/text/wording.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"
#include "views/widgets/picture/sceneview.h"
#include "views/widgets/results/framingform.h"

#include <QComboBox>
#include <QLabel>
#include <QPushButton>
#include <QRectF>
#include <QScrollArea>
#include <QSize>
#include <QSizeF>
#include <QStackedWidget>
#include <QVBoxLayout>

#include <algorithm>
#include <optional>
#include <string>
#include <utility>

namespace coalescope {

namespace {

/// The squares that picture editors show behind whatever is transparent.
Scene overSquares(const Scene& figure, const Theme& theme)
{
    Scene scene{figure.size, theme.paper};
    const qreal side = std::max(metrics::wideSpace, std::max(figure.size.width(), figure.size.height()) / 80);
    for (int row = 0; row * side < figure.size.height(); ++row) {
        for (int column = row % 2; column * side < figure.size.width(); column += 2)
            scene.shapes.emplace_back(
                Box{QRectF(column * side, row * side, side, side) & QRectF({}, figure.size), theme.panel});
    }
    scene.append(figure, {});
    return scene;
}

QString sizeSentence(const Scene& still, const FigureOptions& options, const FigureFormat& format)
{
    if (options.size.isPrinted)
        return QString("%1 × %2 pt.")
            .arg(qRound(still.size.width() * pointsPerUnit))
            .arg(qRound(still.size.height() * pointsPerUnit));
    const QSizeF size = still.size * (format.isBitmap ? *options.scale : 1);
    return QString("%1 × %2 pixels.").arg(qCeil(size.width())).arg(qCeil(size.height()));
}

} // namespace

ExportDialog::ExportDialog(std::vector<NamedFigure> figures, const FigureOptions& options, QWidget* parent)
    : QDialog(parent)
    , m_figures(std::move(figures))
    , m_subject(makeCombo("Figure"))
    , m_tabs(new Segments({"File", "Notes and range"}))
    , m_pages(new QStackedWidget)
    , m_form(new FigureForm(options))
    , m_framing(new FramingForm(scenario()))
    , m_note(makeParagraph("Export note", "note"))
    , m_save(makeButton("Export…"))
    , m_preview(new SceneView("Preview"))
{
    setWindowTitle("Make a figure");
    for (const NamedFigure& figure : m_figures)
        m_subject->addItem(figure.name);
    m_pages->addWidget(scrolled(m_form));
    m_pages->addWidget(scrolled(m_framing));
    QPushButton* cancel = makeButton("Close");
    m_save->setProperty("role", "primary");
    m_save->setDefault(true);
    m_preview->showWhole();

    auto* side = new QWidget;
    side->setFixedWidth(metrics::inputPanelWidth + 3 * metrics::panelPadding);
    QVBoxLayout* column = makeColumn(side, metrics::panelPadding);
    column->addWidget(m_subject);
    column->addWidget(m_tabs);
    column->addWidget(m_pages, 1);
    column->addWidget(m_note);
    column->addLayout(makeRow({nullptr, cancel, m_save}));
    makeRow({side, m_preview}, this)->setStretch(1, 1);
    resize(QSize(1200, 640).boundedTo(parent ? parent->size() : QSize(1200, 640)));

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &QDialog::accept);
    connect(m_tabs, &Segments::picked, this, &ExportDialog::showPage);
    connect(m_subject, &QComboBox::activated, this, &ExportDialog::showPreview);
    connect(m_form, &FigureForm::edited, this, &ExportDialog::showPreview);
    connect(m_framing, &FramingForm::edited, this, &ExportDialog::showPreview);
    connect(m_preview, &SceneView::clicked, this, &ExportDialog::noteOn);
    showPage(0);
    showPreview();
}

const FigureSource& ExportDialog::source() const
{
    return m_figures.at(static_cast<std::size_t>(m_subject->currentIndex())).source;
}

const FigureFormat& ExportDialog::format() const
{
    return m_form->format();
}

FigureOptions ExportDialog::options() const
{
    return m_form->options(source());
}

void ExportDialog::showPage(int page)
{
    m_tabs->setCurrent(page);
    m_pages->setCurrentIndex(page);
}

void ExportDialog::noteOn(const Hotspot& spot)
{
    if (const auto target = source().targets ? source().targets->targetAt(spot, m_preview->scene()) : std::nullopt) {
        showPage(1);
        m_framing->addNote(*target);
    }
}

void ExportDialog::reframe()
{
    FigureSource& picture = m_figures.front().source;
    Scenario framed = m_framing->framed();
    if (framed == scenario())
        return;
    ViewSubject subject = *picture.subject;
    const std::vector<std::string*> labels = paneLabelsOf(framed);
    for (std::size_t pane = 0; labels.size() > 1 && pane < subject.exhibits.size(); ++pane) {
        subject.exhibits[pane].role = *labels.at(pane);
        subject.exhibits[pane].isAfter &= labels.at(pane)->empty();
    }
    picture = figureOf(framed, subject);
}

void ExportDialog::showPreview()
{
    m_form->adaptTo(source());
    m_framing->setEnabled(source().subject.has_value());
    try {
        reframe();
        FigureOptions chosen = options();
        if (chosen.slides)
            chosen.steps.resize(1);
        const Scene still = stillOf(source(), chosen);
        m_preview->setComposer([scene = chosen.transparent ? overSquares(still, chosen.colours())
                                                           : still](const Theme&, const QSizeF&) { return scene; });

        QString note = sizeSentence(still, chosen, format()) + ' ' + format().remark;
        if (!chosen.sliders.empty() || !chosen.gpus.empty())
            note += qt(" It has " + counted(Variations(scenario(), chosen.sliders, chosen.gpus).size(), "state") + '.');
        const std::vector<std::string> faults = framingFaults(source(), chosen);
        m_note->setText(faults.empty() ? note.trimmed() : qt(capitalized(faults.front())) + '.');
        setStyleProperty(m_note, "role", faults.empty() ? "note" : "poor");
        m_save->setEnabled(true);
    } catch (const InputError& error) {
        m_note->setText(qt(capitalized(error.cause())) + '.');
        setStyleProperty(m_note, "role", "poor");
        m_save->setEnabled(false);
    }
}

} // namespace coalescope
