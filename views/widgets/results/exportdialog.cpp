#include "views/widgets/results/exportdialog.h"

#include "model/text/wording.h"
#include "views/controls/appearance.h"
#include "views/controls/controls.h"
#include "views/export/figureformats.h"
#include "views/widgets/picture/sceneview.h"

#include <QCheckBox>
#include <QtMath>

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

} // namespace

ExportDialog::ExportDialog(std::vector<NamedFigure> figures, const FigureOptions& options, QWidget* parent)
    : QDialog(parent)
    , m_figures(std::move(figures))
    , m_subject(makeCombo("Figure"))
    , m_format(makeCombo("Format"))
    , m_title(named(new QLineEdit(options.parts.titleText), "Figure title"))
    , m_steps(
          named(new QLineEdit(options.steps.empty() ? QString() : QString::number(options.steps.front() + 1)), "Steps"))
    , m_width(new NumberBox("Width"))
    , m_height(new NumberBox("Height"))
    , m_scale(new NumberBox("Scale"))
    , m_theme(makeCombo("Theme", {"Light", "Dark", "Greyscale"}))
    , m_transparent(named(new QCheckBox("Transparent background"), "Transparent"))
    , m_note(makeParagraph("Export note", "note"))
    , m_save(makeButton("Export…"))
    , m_preview(new SceneView("Preview"))
{
    setWindowTitle("Export a figure");
    offerFormats();
    QPushButton* cancel = makeButton("Cancel");
    m_save->setProperty("role", "primary");
    m_save->setDefault(true);
    m_preview->showWhole();
    auto* side = new QWidget;
    side->setFixedWidth(metrics::inputPanelWidth + metrics::panelPadding);
    QVBoxLayout* column = makeColumn(side, metrics::panelPadding);
    column->addLayout(makeControls(options));
    column->addWidget(m_note);
    column->addStretch();
    column->addLayout(makeRow({nullptr, cancel, m_save}));
    makeRow({side, m_preview}, this)->setStretch(1, 1);
    resize(QSize(1180, 620).boundedTo(parent ? parent->size() : QSize(1180, 620)));

    connect(cancel, &QPushButton::clicked, this, &QDialog::reject);
    connect(m_save, &QPushButton::clicked, this, &QDialog::accept);
    connect(m_format, &QComboBox::activated, this, [this] { m_scale->setNumber(qRound(100 * format().defaultScale)); });
    for (QComboBox* combo : findChildren<QComboBox*>())
        connect(combo, &QComboBox::activated, this, &ExportDialog::showPreview);
    for (QCheckBox* box : findChildren<QCheckBox*>())
        connect(box, &QCheckBox::clicked, this, &ExportDialog::showPreview);
    for (NumberBox* box : findChildren<NumberBox*>())
        connect(box, &NumberBox::numberEdited, this, &ExportDialog::showPreview);
    for (QLineEdit* field : {m_title, m_steps})
        connect(field, &QLineEdit::textEdited, this, &ExportDialog::showPreview);
    showPreview();
}

QFormLayout* ExportDialog::makeControls(const FigureOptions& options)
{
    for (const NamedFigure& figure : m_figures)
        m_subject->addItem(figure.name);
    const std::array names{"Title", "Numbers", "Legend", "Caption"};
    for (std::size_t i = 0; i < m_parts.size(); ++i) {
        m_parts.at(i) = named(new QCheckBox(names.at(i)), names.at(i));
        m_parts.at(i)->setChecked(true);
    }
    m_title->setPlaceholderText("the verdict");
    m_steps->setToolTip("One step, such as 3, or a strip of them: 2,4-6 or all");
    m_width->setLimits(static_cast<int>(metrics::narrowestScene), largestFigureSide);
    m_width->setNumber(options.width);
    m_height->setLimits(0, largestFigureSide);
    m_height->setSpecialValueText("as needed");
    m_scale->setLimits(10, 3200);
    m_scale->setNumber(200);
    m_scale->setSuffix("%");
    for (NumberBox* box : {m_width, m_height, m_scale})
        box->setSingleStep(20);
    m_theme->setCurrentIndex(static_cast<int>(options.theme));

    QFormLayout* form = makeForm();
    form->addRow("Figure", m_subject);
    form->addRow("Format", m_format);
    form->addRow("Title", m_title);
    form->addRow("Parts", makeRow({m_parts[0], m_parts[1]}));
    form->addRow(" ", makeRow({m_parts[2], m_parts[3]}));
    form->addRow("Steps", m_steps);
    form->addRow("Size", makeRow({m_width, m_height}));
    form->addRow("Scale", m_scale);
    form->addRow("Theme", m_theme);
    form->addRow(" ", m_transparent);
    return form;
}

const FigureSource& ExportDialog::source() const
{
    return m_figures.at(static_cast<std::size_t>(m_subject->currentIndex())).source;
}

void ExportDialog::offerFormats()
{
    for (const bool isSlides : {false, true}) {
        for (const FigureFormat& format : figureFormats()) {
            if (isSlides && !format.hasPages)
                continue;
            m_formats.push_back({&format, isSlides});
            m_format->addItem(format.plainTitle() + (isSlides ? ", a page for each step" : ""));
        }
    }
}

const ExportDialog::FormatEntry& ExportDialog::formatEntry() const
{
    return m_formats.at(static_cast<std::size_t>(m_format->currentIndex()));
}

const FigureFormat& ExportDialog::format() const
{
    return *formatEntry().format;
}

FigureOptions ExportDialog::options() const
{
    // Read first: GCC 12 destroys a nested aggregate twice if a later member's initialiser throws.
    const bool typed = m_steps->isEnabled() && !m_steps->text().trimmed().isEmpty();
    const std::vector<int> steps = typed ? parseSteps(m_steps->text(), source().lastStep) : std::vector<int>();
    return {.parts = {m_parts[0]->isChecked(), m_parts[1]->isChecked(), m_parts[2]->isChecked(),
                      m_parts[3]->isChecked(), false, m_title->text()},
            .theme = Theme::Kind{m_theme->currentIndex()},
            .width = static_cast<int>(m_width->number()),
            .height = static_cast<int>(m_height->number()),
            .steps = steps,
            .slides = formatEntry().isSlides,
            .transparent = m_transparent->isEnabled() && m_transparent->isChecked(),
            .scale = m_scale->value() / 100};
}

void ExportDialog::showPreview()
{
    const bool animated = source().lastStep > 0;
    m_steps->setEnabled(animated && !format().isAnimation);
    m_steps->setPlaceholderText(animated ? QString("the last; or any of 1-%1").arg(source().lastStep + 1) : "none");
    m_parts[2]->setEnabled(source().hasLegend);
    m_parts[3]->setEnabled(animated);
    m_scale->setEnabled(format().isBitmap);
    m_transparent->setEnabled(!format().isAnimation);
    try {
        FigureOptions chosen = options();
        if (chosen.slides)
            chosen.steps.resize(1);
        const Scene still = stillOf(source(), chosen);
        const QSizeF size = still.size * (format().isBitmap ? *chosen.scale : 1);
        m_preview->setComposer([scene = chosen.transparent ? overSquares(still, Theme::of(chosen.theme))
                                                           : still](const Theme&, const QSizeF&) { return scene; });
        m_note->setText(QString("%1 × %2 pixels. %3")
                            .arg(qCeil(size.width()))
                            .arg(qCeil(size.height()))
                            .arg(format().remark)
                            .trimmed());
        setStyleProperty(m_note, "role", "note");
        m_save->setEnabled(true);
    } catch (const InputError& error) {
        m_note->setText(qt(capitalized(error.cause())) + '.');
        setStyleProperty(m_note, "role", "poor");
        m_save->setEnabled(false);
    }
}

} // namespace coalescope
