from channel import TITLE, log, obey
from controls import ACTIONS, BUTTONS, COUNTRIES
from PyQt5 import QtCore, QtWidgets

app = QtWidgets.QApplication([])
window = QtWidgets.QWidget(windowTitle=TITLE)
form = QtWidgets.QFormLayout(window)
pressed, attached = [], [""]


def side_by_side(*widgets):
    box = QtWidgets.QHBoxLayout()
    for widget in widgets:
        box.addWidget(widget)
    return box


def attach():
    attached[0] = QtWidgets.QFileDialog.getOpenFileName(window, "Attach a file")[0]


name, reference, code = QtWidgets.QLineEdit(), QtWidgets.QLineEdit(maxLength=10), QtWidgets.QLineEdit()
notes = QtWidgets.QPlainTextEdit(tabChangesFocus=True, maximumHeight=60)
country, action = QtWidgets.QComboBox(), QtWidgets.QComboBox()
country.addItems(COUNTRIES)
action.addItems(ACTIONS)
quantity, volume = QtWidgets.QSpinBox(maximum=100), QtWidgets.QSlider(QtCore.Qt.Horizontal, maximum=100)
start = QtWidgets.QDateEdit(displayFormat="dd.MM.yyyy")
free = QtWidgets.QRadioButton("Free")
rows = {
    "Name": name, "Reference": reference, "Notes": notes, "Country": country, "Action": action, "Quantity": quantity,
    "Volume": volume, "Start": start, "Plan": side_by_side(free, QtWidgets.QRadioButton("Pro")),
    "Attachment": side_by_side(QtWidgets.QPushButton("Browse...", clicked=attach)), "Code": code,
}  # fmt: skip
for text, widget in rows.items():
    form.addRow(f"{text}:", widget)
buttons = [QtWidgets.QPushButton(text, clicked=lambda _, text=text: pressed.append(text)) for text in BUTTONS]
code.textEdited.connect(lambda text: len(text) == 4 and buttons[-1].setFocus())
newsletter, locked = QtWidgets.QCheckBox("Newsletter"), QtWidgets.QCheckBox("Locked")
locked.clicked.connect(lambda: locked.setChecked(False))
for row in (side_by_side(*buttons), newsletter, locked):
    form.addRow(row)


def reset():
    for widget, text in ((name, "old"), (reference, ""), (code, "")):
        widget.setText(text)
    notes.clear()
    newsletter.setChecked(False)
    free.setChecked(True)
    country.setCurrentIndex(0)
    action.setCurrentIndex(0)
    quantity.setValue(1)
    volume.setValue(20)
    start.setDate(QtCore.QDate(2000, 1, 25))
    attached[0] = ""
    pressed.clear()


def tell():
    state = {"Name": name.text(), "Reference": reference.text(), "Code": code.text(), "Notes": notes.toPlainText()}
    state |= {"Newsletter": newsletter.isChecked(), "Locked": locked.isChecked(), "pressed": pressed}
    state |= {"Country": country.currentText(), "Action": action.currentText(), "Attachment": attached[0]}
    state |= {"Quantity": quantity.value(), "Volume": volume.value(), "Start": start.date().toString("yyyy-MM-dd")}
    log(state=state | {"Plan": "Free" if free.isChecked() else "Pro"})


reset()
timer = QtCore.QTimer(interval=15, timeout=lambda: obey({"reset": reset, "tell": tell}))
timer.start()
window.show()
app.exec()
