#include "views/widgets/results/figureform.h"

#include "model/memory/catalog.h"
#include "views/controls/controls.h"
#include "views/scene/qttext.h"

#include <QCheckBox>
#include <QComboBox>
#include <QFormLayout>
#include <QLineEdit>
#include <QString>
#include <QStringList>

#include <fmt/format.h>

namespace coalescope {

namespace {

enum ThemeEntry { LightEntry, DarkEntry, GreyEntry, ReadersEntry };
enum PaletteEntry { StandardEntry, ColourBlindEntry, OwnEntry };

QStringList itemsIn(const QLineEdit* field)
{
    QStringList items;
    for (const QString& item : field->isVisibleTo(field->parentWidget()) ? field->text().split(',') : QStringList()) {
        if (!item.trimmed().isEmpty())
            items << item.trimmed();
    }
    return items;
}

QString slidersText(const std::vector<SweepAxis>& sliders)
{
    QStringList texts;
    for (const SweepAxis& axis : sliders)
        texts << qt(fmt::format("{}={}..{}{}", axis.parameter, axis.from, axis.to,
                                axis.step == 1 ? "" : fmt::format(":{}", axis.step)));
    return texts.join(", ");
}

} // namespace

FigureForm::FigureForm(const FigureOptions& options, QWidget* parent)
    : QWidget(parent)
    , m_form(makeForm())
    , m_format(makeCombo("Format"))
    , m_title(named(new QLineEdit(options.parts.titleText), "Figure title"))
    , m_steps(
          named(new QLineEdit(options.steps.empty() ? QString() : QString::number(options.steps.front() + 1)), "Steps"))
    , m_size(named(new QLineEdit, "Size"))
    , m_scale(new NumberBox("Scale"))
    , m_theme(makeCombo("Theme", {"Light", "Dark", "Greyscale", "Light or dark, as the reader's"}))
    , m_palette(makeCombo("Palette", {"Standard", "For colour-blind readers", "My own"}))
    , m_colours(named(new QLineEdit("#0072b2, #d55e00, #009e73"), "Colours"))
    , m_transparent(named(new QCheckBox("Transparent background"), "Transparent"))
    , m_sliders(named(new QLineEdit(slidersText(options.sliders)), "Sliders"))
    , m_gpus(named(new QLineEdit, "GPU switch"))
{
    offerFormats();
    layOut();
    m_theme->setCurrentIndex(static_cast<int>(options.theme));
    connect(m_format, &QComboBox::activated, this, &FigureForm::followFormat);
    for (QComboBox* combo : findChildren<QComboBox*>())
        connect(combo, &QComboBox::activated, this, &FigureForm::edited);
    for (QCheckBox* box : findChildren<QCheckBox*>())
        connect(box, &QCheckBox::clicked, this, &FigureForm::edited);
    for (QLineEdit* field : {m_title, m_steps, m_size, m_colours, m_sliders, m_gpus})
        connect(field, &QLineEdit::textEdited, this, &FigureForm::edited);
    connect(m_scale, &NumberBox::numberEdited, this, &FigureForm::edited);
}

FigureForm::Settings FigureForm::settings() const
{
    return {m_format->currentIndex(), m_size->text(), qRound(m_scale->value()), m_palette->currentIndex(),
            m_colours->text()};
}

void FigureForm::setSettings(const Settings& settings)
{
    m_format->setCurrentIndex(settings.format);
    followFormat();
    m_size->setText(settings.size);
    m_scale->setNumber(settings.scale);
    m_palette->setCurrentIndex(settings.palette);
    m_colours->setText(settings.colours);
    emit edited();
}

void FigureForm::followFormat()
{
    m_scale->setNumber(qRound(100 * format().defaultScale));
    if (format().isInteractive)
        m_theme->setCurrentIndex(ReadersEntry);
    else if (!format().canFollowScheme && m_theme->currentIndex() == ReadersEntry)
        m_theme->setCurrentIndex(LightEntry);
}

void FigureForm::offerFormats()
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

const FigureForm::FormatEntry& FigureForm::formatEntry() const
{
    return m_formats.at(static_cast<std::size_t>(m_format->currentIndex()));
}

void FigureForm::layOut()
{
    const std::array names{"Title", "Numbers", "Legend", "Caption"};
    for (std::size_t i = 0; i < m_parts.size(); ++i) {
        m_parts.at(i) = named(new QCheckBox(names.at(i)), names.at(i));
        m_parts.at(i)->setChecked(true);
    }
    m_title->setPlaceholderText("the verdict");
    m_steps->setToolTip("One step, such as 3, or a strip of them: 2,4-6 or all");
    m_size->setPlaceholderText("900; or 1280x720, 240pt, 85mm");
    m_scale->setLimits(10, 3200);
    m_scale->setNumber(200);
    m_scale->setSuffix("%");
    m_scale->setSingleStep(20);
    m_sliders->setPlaceholderText("up to two, as stride=1..32");
    m_gpus->setPlaceholderText("none; or sm_13, sm_20, sm_90");

    setLayout(m_form);
    m_form->addRow("Format", m_format);
    m_form->addRow("Title", m_title);
    m_form->addRow("Parts", makeRow({m_parts[0], m_parts[1]}));
    m_form->addRow(" ", makeRow({m_parts[2], m_parts[3]}));
    m_form->addRow("Steps", m_steps);
    m_form->addRow("Size", m_size);
    m_form->addRow("Scale", m_scale);
    m_form->addRow("Sliders", m_sliders);
    m_form->addRow("GPUs", m_gpus);
    m_form->addRow("Theme", m_theme);
    m_form->addRow("Palette", m_palette);
    m_form->addRow("Colours", m_colours);
    m_form->addRow(" ", m_transparent);
}

void FigureForm::adaptTo(const FigureSource& source)
{
    const bool isAnimated = source.lastStep > 0;
    const bool playsAll = format().isAnimation || format().isInteractive;
    m_steps->setEnabled(isAnimated && !playsAll);
    const QString usual = source.stillStep() == source.lastStep ? "the last" : "the one on show";
    m_steps->setPlaceholderText(isAnimated ? QString("%1; or any of 1-%2").arg(usual).arg(source.lastStep + 1)
                                           : "none");
    m_parts[2]->setEnabled(source.hasLegend);
    m_parts[3]->setEnabled(isAnimated);
    m_transparent->setEnabled(!playsAll);
    m_palette->setEnabled(m_theme->currentIndex() != GreyEntry);
    m_form->setRowVisible(m_scale, format().isBitmap);
    m_form->setRowVisible(m_colours, m_palette->isEnabled() && m_palette->currentIndex() == OwnEntry);
    for (QLineEdit* field : {m_sliders, m_gpus})
        m_form->setRowVisible(field, format().isInteractive && source.subject);
}

FigureOptions FigureForm::options(const FigureSource& source) const
{
    FigureOptions options{.parts = {m_parts[0]->isChecked(), m_parts[1]->isChecked(), m_parts[2]->isChecked(),
                                    m_parts[3]->isChecked(), false, m_title->text()},
                          .theme = Theme::Kind{m_theme->currentIndex() % ReadersEntry},
                          .followsScheme = m_theme->currentIndex() == ReadersEntry,
                          .slides = formatEntry().isSlides,
                          .transparent = m_transparent->isEnabled() && m_transparent->isChecked(),
                          .scale = m_scale->value() / 100};
    if (options.followsScheme && !format().canFollowScheme)
        throw InputError("only an SVG or a web page can follow the reader's theme");
    if (m_palette->isEnabled() && m_palette->currentIndex() != StandardEntry)
        options.palette = m_palette->currentIndex() == OwnEntry ? parsePalette(m_colours->text())
                                                                : Palette{Palette::Kind::ColourBlind};
    if (!m_size->text().trimmed().isEmpty())
        options.size = parseFigureSize(m_size->text());
    if (m_steps->isEnabled() && !m_steps->text().trimmed().isEmpty())
        options.steps = parseSteps(m_steps->text(), source.lastStep);
    for (const QString& slider : itemsIn(m_sliders))
        options.sliders.push_back(parseSweepAxis(slider.toStdString()));
    for (const QString& gpu : itemsIn(m_gpus))
        options.gpus.push_back(source.scenario->gpu.switchedTo(gpu.toStdString()));
    return options;
}

} // namespace coalescope
