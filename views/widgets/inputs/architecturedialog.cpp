#include "views/widgets/inputs/architecturedialog.h"

#include "model/text/wording.h"
#include "views/controls/controls.h"

#include <QDialog>
#include <QDialogButtonBox>

namespace coalescope {

std::optional<GpuChoice> askForChangedCopy(const GpuChoice& original, QWidget* parent)
{
    const Architecture gpu = GpuChoice{original.id, original.custom}.resolve();
    ArchitectureSizes sizes = sizesOf(gpu);
    QDialog dialog(parent);
    dialog.setWindowTitle("Change a copy of " + qt(gpu.id));
    QFormLayout* form = makeForm();
    auto* name = named(new QLineEdit(qt(original.custom.empty() ? gpu.id + "-changed" : gpu.id)), "Name");
    form->addRow("Name", name);
    const auto addSize = [&](const QString& label, int& value, int least, int most, const QString& unit) {
        QComboBox* combo = makeCombo(label);
        for (int size = least; size <= most; size *= 2)
            combo->addItem(QString::number(size) + unit, size);
        combo->setCurrentIndex(combo->findData(value));
        form->addRow(label, combo);
        QObject::connect(combo, &QComboBox::activated, combo,
                         [combo, &value] { value = combo->currentData().toInt(); });
    };
    const auto addCapacity = [&](const QString& label, int& value) {
        auto* box = new NumberBox(label);
        box->setLimits(0, 1 << 20);
        box->setSuffix(" KiB");
        box->setAlignment(Qt::AlignLeft);
        box->setKeyboardTracking(true);
        box->setNumber(value);
        form->addRow(label, box);
        QObject::connect(box, &NumberBox::numberEdited, box,
                         [&value](std::int64_t number) { value = static_cast<int>(number); });
    };
    // A GPU that moves whole lines has no sector to change.
    if (sizes.sectorBytes < sizes.lineBytes)
        addSize("Sector", sizes.sectorBytes, 4, 256, " B");
    else
        sizes.sectorBytes = profilerSectorBytes;
    addSize("Line", sizes.lineBytes, 32, 256, " B");
    addSize("Banks", sizes.banks, 4, 64, "");
    if (gpu.bankModes.empty())
        addSize("Bank width", sizes.bankBytes, 4, 16, " B");
    addCapacity("L1 cache", sizes.l1KiB);
    addCapacity("L2 cache", sizes.l2KiB);

    QLabel* error = makeParagraph("Size error", "error");
    error->hide();
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Ok | QDialogButtonBox::Cancel);
    QVBoxLayout* column = makeColumn(&dialog, metrics::panelPadding);
    column->addLayout(form);
    column->addWidget(error);
    column->addWidget(buttons);

    GpuChoice copy = original;
    QObject::connect(buttons, &QDialogButtonBox::rejected, &dialog, &QDialog::reject);
    QObject::connect(buttons, &QDialogButtonBox::accepted, &dialog, [&] {
        try {
            copy = {.custom = changedCopyJson(original.custom.empty() ? original.id : original.custom,
                                              name->text().toStdString(), sizes),
                    .modes = original.modes};
            copy.resolve();
            dialog.accept();
        } catch (const InputError& refusal) {
            showText(error, qt(capitalized(refusal.cause())));
        }
    });
    return dialog.exec() == QDialog::Accepted ? std::optional(copy) : std::nullopt;
}

} // namespace coalescope
