"""Documents about Marijke Veldkamp and others, each with what her copy must and must not hold."""

import json

NAME, NUMBER, LOGIN, MAIL = "Marijke Veldkamp", "E-4471", "mveldk2", "m.veldkamp@firm.example"

PAYROLL = [
    [
        "Staff no",
        "First name",
        "Surname",
        "Salary",
        "Manager",
        "Emergency contact",
        "Phone",
        "Note",
    ],
    ["E-1200", "Tobias", "Renner", 51230, NAME, "Ada Renner", "07700 900111", "gout"],
    [NUMBER, "Marijke", "Veldkamp", 43875, "Owen Pryce", "Joop Bakker", "07700 900222", "asthma"],
    ["E-1300", "Marijke", "Oostra", 39940, "Owen Pryce", NAME, "07700 900333", "pregnant"],
    ["E-1400", "Zdzich", "Qwarp", 61115, "Owen Pryce", "", "", "wage garnished"],
]
OF_OTHERS = (
    "Tobias|Renner|51230|gout|Owen|Pryce|Joop|Bakker|900111|900222|Oostra|39940|pregnant|E-1200"
    "|E-1300|Qwarp|61115|garnished"
)
RECORDS = [dict(zip(PAYROLL[0], row, strict=True)) for row in PAYROLL[1:]]


def delimited(separator):
    return "".join(separator.join(map(str, row)) + "\n" for row in PAYROLL)


# By file name: the content, what stays, and what goes.
CASES = {
    "payroll.csv": (delimited(";"), "Salary|E-4471|43875|asthma", OF_OTHERS),
    "typed.txt": ("March\n\n" + delimited(" | "), "Salary|E-4471|43875|asthma", OF_OTHERS),
    "payroll.json": (json.dumps(RECORDS), "E-4471|43875|asthma", OF_OTHERS),
    "two.json": (json.dumps({"staff": RECORDS[:2]}), "43875|asthma", "Renner|51230|gout|Bakker"),
    "dump.sql": (
        "CREATE TABLE staff (id int, name text, salary int, password text);\n"
        "INSERT INTO staff VALUES (1, 'Tobias Renner', 51230, 'Tr0ub4dor&3x'),"
        " (2, 'Marijke Veldkamp', 43875, 'Zk9!plover-77');\n"
        "CREATE TABLE absence (employee_no text, reason text, days int);\n"
        "INSERT INTO absence VALUES ('E-1200', 'gout', 12), ('E-4471', 'asthma', 3);\n"
        "CREATE TABLE loans (id int, staff_id int, purpose text);\n"
        "INSERT INTO loans VALUES (2, 1, 'bail'), (1, 2, 'bicycle');\n",
        "salary|43875|asthma|bicycle",
        "bail|Renner|51230|Tr0ub|plover|gout|E-1200",
    ),
    "nested.xml": (
        "<firm><team><lead>Owen Pryce</lead>"
        "<employee><name>Tobias Renner</name><pay><salary>51230</salary></pay>"
        "<leave><item><why>gout</why></item><item><why>detox</why></item></leave></employee>"
        "<employee><name>Marijke Veldkamp</name><pay><salary>43875</salary></pay>"
        "<spouse><name>Joop Bakker</name><born>1979-03-14</born></spouse>"
        "<leave><item><why>asthma</why></item><item><why>dentist</why></item></leave></employee>"
        "</team></firm>",
        "43875|asthma|dentist",
        "Pryce|Renner|51230|gout|detox|Bakker|1979",
    ),
    "columns.csv": (
        "Item,Tobias Renner,Marijke Veldkamp,Owen Pryce\nSalary,51230,43875,70400\n"
        "Bonus,,1275,9900\nRating,poor,excellent,fair\n",
        "Salary|43875|1275|excellent",
        "Renner|Pryce|51230|70400|9900|poor|fair",
    ),
    "namesakes.csv": (
        "Name,Employee ID,Salary\nMarijke Veldkamp,E-9902,88120\nMarijke Veldkamp,E-4471,43875\n",
        "43875",
        "88120|E-9902",
    ),
    "middle_name.txt": (
        "Employee: Marijke Anna Veldkamp\nSalary: £43,875\n",
        "Anna|£43,875",
        "",
    ),
    "appraisal.txt": (
        f"Employee\t{NAME}\tReviewer\tOwen Pryce\nRating\tExceeds\tSalary\t£43,875\n",
        "Exceeds|£43,875",
        "Pryce",
    ),
    "sections.txt": (
        f"{NAME}\nPromoted in May.\n\nNew starter\nNeeds a ramp.\n\nTobias Renner\nResigned.\n",
        "Promoted",
        "ramp|Renner|Resigned",
    ),
    "notes.txt": (f"Notes taken by {NAME}\n\nThe driver did it. He gambles.\n", NAME, "gambles"),
    "reports.csv": (
        f"Name,Who else?,What happened?\n{NAME},Tobias Renner,He was drunk\nAda Quill,,Nothing\n",
        NAME,
        "Renner|drunk|Quill",
    ),
    "timesheet.csv": (
        f"Timesheet of {NAME},,\n\nDate,Hours,Remark\n"
        + "2025-05-02,8,an ordinary working day\n" * 150
        + "2025-05-30,3,left for physio\n",
        "ordinary|physio",
        "",
    ),
    "inline_reply.eml": (
        f"From: {NAME} <{MAIL}>\nTo: Owen Pryce <op77@firm.example>\n\n"
        "> I had a relapse, and Tobias Renner was late again.\n> I am seeing someone for it.\n"
        "I will put it on his file. I am at the dentist on Friday.\n",
        "dentist",
        "relapse|Renner|seeing someone|his file",
    ),
    "split_name.txt": (
        "Surname: Veldkamp\nFirst name: Marijke\nSalary: £43,875\n\n"
        "Surname: Veldkamp\nFirst name: Joop\nSalary: £51,230\n",
        "£43,875",
        "Joop|51,230",
    ),
    "ward_note.txt": (
        f"Patient: {NAME}\nReferrer: Dr Imogen Achterberg\n\n"
        "She has asthma. She walked a few steps today with the help of Amir.\n"
        "Medication: salbutamol 100 mcg\n\nPriya Raman, registrar\n",
        "asthma|salbutamol",
        "Achterberg|Amir|Raman",
    ),
    "her_report.txt": (
        f"Patient: Tobias Renner\n\nI have diagnosed gout.\n\nKind regards,\n{NAME}\n",
        NAME,
        "Renner|gout",
    ),
    "her_letter.txt": (
        f"Dear Mr Pryce,\n\nI earn £43,875 now. Please ring me on 07700 900444.\n\n{NAME}\n",
        "£43,875|900444",
        "Pryce",
    ),
    "maiden_name.csv": (
        f"Name,E-mail,Born\n{NAME},jansen85@home.example,1985-06-07\nAda Quill,aq@home.example,\n",
        "jansen85@home.example|1985-06-07",
        "aq@",
    ),
    "private_mail.txt": (
        f"Name: {NAME}\nE-mail: jansen85@home.example\nSalary: £43,875\n"
        "Manager: Owen Pryce\nE-mail: pryce@firm.example\n",
        "jansen85@home.example|£43,875",
        "ryce",
    ),
    "by_address.txt": (
        f"E-mail: {MAIL}\nSalary: £43,875\nE-mail: t.renner@firm.example\nBonus: £9,900\n",
        "£43,875",
        "renner|9,900",
    ),
    "as_manager.txt": (
        f"Employee: Tobias Renner\nManager: {NAME}\n\n"
        "Marijke explained that the drinking must stop. A warning will follow.\n",
        NAME,
        "Renner|drinking|warning",
    ),
    "no_header.csv": (
        "Tobias Renner,51230,1971-02-03\nMarijke Veldkamp,43875,1985-06-07\nOwen Pryce,70400,\n",
        "43875|1985-06-07",
        "Renner|51230|1971|70400",
    ),
    "logins.log": (
        "2025-03-01 09:00:11 login ok user=trenner from 10.1.2.3\n"
        "2025-03-01 09:02:45 login ok user=mveldk2 from 10.1.2.77\n"
        "2025-03-01 09:05:19 login failed user=opryce9 from 10.1.2.99\n",
        "09:02:45|10.1.2.77",
        "trenner|10.1.2.3|opryce|10.1.2.99",
    ),
    "minutes.txt": (
        "Team meeting, 4 March\n\nPresent: Owen Pryce, Marijke Veldkamp, Tobias Renner\n\n"
        "1. Tobias is off until May after his bypass. He has been drinking again, it seems.\n"
        "The team sent flowers to the ward.\n\n"
        "2. Marijke Veldkamp moves to grade 7 in April. Her salary will be £43,875.\n\n"
        "3. Marijke Veldkamp will cover for Owen, who is having IVF with his partner.\n\n"
        "4. One of the drivers was dismissed for theft.\n",
        "grade 7|£43,875",
        "Owen|Pryce|Tobias|bypass|drinking|ward|IVF|theft",
    ),
    "two_people.txt": (
        "Dear Ms Lindqvist,\n\nI am writing about two of your staff. Marijke Veldkamp has asthma "
        "and should not work in the paint shop. She uses an inhaler twice a day.\n\n"
        "Tobias Renner was seen on the same day. He sleeps badly and has been put on something "
        "for his nerves. His home number is 07700 900111.\n\n"
        "Marijke Veldkamp earns £43,875 and Tobias Renner earns £51,230. Tobias told Marijke "
        "that his wife had left.\n\nYours sincerely,\nDr Imogen Achterberg\n07700 900999\n",
        "asthma|paint shop|inhaler|£43,875",
        "Lindqvist|Renner|sleeps|nerves|900111|51,230|wife|Achterberg|900999",
    ),
    "thread.eml": (
        "From: Marijke Veldkamp <m.veldkamp@firm.example>\nTo: Owen Pryce <op77@firm.example>\n"
        "Cc: xk12@firm.example\nSubject: Re: cover\nDate: Tue, 4 Mar 2025 10:00:00 +0000\n\n"
        "Hi Owen,\n\nI can do Monday. My asthma is better now. Sorry to hear about your "
        "hernia.\nMy husband has leukaemia, so Friday is hard.\n\nThanks,\nMarijke\n"
        "07700 900444\n\nOn Mon, 3 Mar 2025, Owen Pryce <op77@firm.example> wrote:\n"
        "> Hi Marijke,\n> I am going under the knife next week. Back in April, all being well.\n"
        "> Your bonus of £1,275 was approved.\n> Tobias got £9,900, by the way.\n"
        "> The portal password is Zk9!plover-77\n> Regards,\n> Owen\n> 07700 900555\n",
        "I can do Monday|asthma|900444|£1,275",
        "Owen|Pryce|op77|xk12|hernia|leukaemia|knife|Back in April|9,900|plover|900555",
    ),
    "forms.txt": (
        "Salary: £51,230\nName: Tobias Renner\nCondition: gout\n\n"
        "Salary: £43,875\nName: Marijke Veldkamp\nCondition: asthma\nManager: Owen Pryce\n"
        "Phone: 07700 900555\nStart: 1 May 2019\nNext of kin: Joop Bakker\nBorn: 14 March 1979\n\n"
        "Salary: £61,115\nName: Priya Raman\nCondition: lupus\n",
        "asthma|1 May 2019",
        "Renner|51,230|gout|Pryce|900555|Bakker|1979|61,115|Raman|lupus",
    ),
    "reviews.txt": (
        "Appraisals 2025\n\nMarijke Veldkamp, Sales Manager\nA strong year with few mistakes.\n"
        "Proposed salary £43,875\n\nTobias Renner, Warehouse Manager\nOften late and rude.\n"
        "Proposed salary £51,230\n",
        "strong year|£43,875",
        "Renner|late and rude|51,230",
    ),
    "two_marijkes.txt": (
        "Marijke Veldkamp has joined the sales team. Marijke Oostra stays in the warehouse.\n\n"
        "Marijke is off again with her depression.\n",
        "joined the sales team",
        "Oostra|depression",
    ),
    "about_another.eml": (
        "From: Owen Pryce <op77@firm.example>\nTo: Marijke Veldkamp <m.veldkamp@firm.example>\n"
        "Subject: Bulimia leave\n\nMarijke is off again with her bulimia, so the desk is empty.\n",
        MAIL,
        "Pryce|ulimia",
    ),
    "lease.txt": (
        "Tenancy agreement\n\nLandlord: Tobias Renner, of 4 Mill Lane, Leeds LS6 2AB\n"
        "Tenant: Marijke Veldkamp, born 7 June 1985\n\n"
        "The tenant pays a deposit of £1,275.\n"
        "The landlord's account is GB82 WEST 1234 5698 7654 32.\n",
        "7 June 1985|£1,275",
        "Renner|Mill Lane|WEST 1234",
    ),
    "chat.txt": (
        "[09:01] Tobias Renner: my piles are killing me\n"
        "[09:02] Marijke Veldkamp: I have the dentist at three\n"
        "[09:03] Marijke Veldkamp: how is your psoriasis?\n"
        "[09:04] Tobias Renner: worse\nand the cream does nothing\n",
        "dentist at three",
        "Renner|piles|psoriasis|worse|cream",
    ),
    "verslag.txt": (
        "Verslag verzuimoverleg\n\nMarijke Veldkamp is sinds 3 maart ziek door astma. Zij hervat "
        "in april.\n\nSjoerd Hoekstra zit thuis met een burn-out. Hij heeft ook schulden.\n",
        "astma|hervat",
        "Hoekstra|burn-out|schulden",
    ),
    "zapis.txt": (
        "Zápis z porady\n\nPaní Marijke Veldkamp dostane odměnu 12 750 Kč. Nastoupila v květnu.\n"
        "Panu Ondřeji Kratochvílovi byla zjištěna cukrovka. Bude chybět do června.\n",
        "12 750 Kč|v květnu",
        "Kratochv|cukrovka|chybět",
    ),
    "card.vcf": (
        "BEGIN:VCARD\nVERSION:3.0\nFN:Tobias Renner\nTEL:+44 7700 900111\n"
        "NOTE:owes money\nEND:VCARD\n"
        "BEGIN:VCARD\nVERSION:3.0\nFN:Marijke Veldkamp\nTEL:+44 7700 900444\nEND:VCARD\n",
        "900444",
        "Renner|900111|owes",
    ),
    "keyed.json": (
        json.dumps({"Tobias Renner": {"loan": 7777}, NAME: {"loan": 1850, "for": "boiler"}}),
        "1850|boiler",
        "Renner|7777",
    ),
    "orders.json": (
        json.dumps([
            {"name": "Tobias Renner", "orders": [{"item": "wig"}, {"item": "crutch"}]},
            {"name": NAME, "orders": [{"item": "kettle"}, {"item": "toaster"}]},
        ]),
        "kettle|toaster",
        "Renner|wig|crutch",
    ),
    "incidents.csv": (
        f"Date,Reported by,Hurt,Injury\n2025-01-02,{NAME},Owen Pryce,broken wrist\n"
        f"2025-02-09,Tobias Renner,{NAME},scalded hand\n",
        "scalded",
        "Pryce|Renner|wrist",
    ),
    "bullets.md": (
        f"# Away\n\n- {NAME}: dentist\n- zbyszek: back again\n- the temp: covid\n",
        "dentist",
        "zbyszek|covid",
    ),
    "between_others.eml": (
        "From: Owen Pryce <op77@firm.example>\nTo: Tobias Renner <tr@firm.example>\n"
        f"Subject: {NAME}\n\nHi Tobias,\n\n{NAME} is on a final warning. "
        "Are the shakes any better?\n",
        "final warning",
        "Pryce|Tobias|shakes",
    ),
    "unnamed.txt": (
        f"{NAME} works as a planner. She was referred to a neurologist. The treatment took weeks. "
        "The glazier failed a breath test. It was not the first time.\n\n"
        f"{NAME} broke her wrist, and says that the scaffolder hears voices.\n\n"
        f"{NAME} sat by a smoker who was arrested.\n\n{NAME} is back. Her lodger gambles.\n\n"
        f"{NAME} is well. Yesterday some cleaners were caught stealing.\n",
        "planner|neurologist|took weeks|broke her wrist|is back",
        "breath|first time|voices|arrested|gambles|stealing",
    ),
    "unnamed_de.txt": (
        f"Frau {NAME} ist als Einkäuferin tätig. Sie hat Asthma. Gestern wurde die Putzfrau "
        f"beim Diebstahl erwischt.\n\n{NAME} erhält Krankengeld. Der Dachdecker trinkt.\n",
        "Einkäuferin|Asthma|Krankengeld",
        "Diebstahl|trinkt",
    ),
    "unnamed_cs.txt": (
        f"{NAME} pracuje jako účetní a má astma. Paní z kantýny má dluhy.\n\n"
        f"{NAME} dostane odměnu. Od května je vrátný ve vazbě.\n\n"
        f"{NAME} má dovolenou. Její švagr je ve vězení.\n",
        "účetní|astma|odměnu",
        "dluhy|vazbě|vězení",
    ),
    "unnamed_sv.txt": (
        f"{NAME} har astma. Hon får eget rum. Chauffören är häktad. Han får inte köra.\n",
        "astma|eget rum",
        "häktad|köra",
    ),
    "new_starter.md": (
        f"# Talks\n\n## {NAME}\n- Wants a course\n\n## New starter\n- Needs a quiet desk\n",
        "course",
        "quiet",
    ),
    "gossip.txt": (
        f"09:01 Tobias Renner: where is Owen?\n09:02 {NAME}: he's away till friday\n"
        f"09:03 {NAME}: good luck with chemotherapy\n09:04 {NAME}: I have a migraine\n"
        f"09:05 Tobias Renner: it is my diabetes\n09:06 {NAME}: still hate needles?\n",
        "migraine",
        "friday|chemo|needles",
    ),
    "rumour.eml": (
        f"From: {MAIL}\nTo: Owen Pryce <op77@firm.example>\n\n"
        "I am dyslexic. I hear you are leaving for a competitor.\n",
        "dyslexic",
        "competitor",
    ),
    "next_patient.txt": (
        f"Patient: {NAME}\nShe has asthma.\n\nTobias Renner came next. The patient has gout.\n",
        "asthma",
        "gout",
    ),
    "claims.csv": (
        f"Employee,For,Treatment,Amount\n{NAME},self,root canal,431\n{NAME},son,rehab,912\n",
        "root canal|431",
        "rehab|912",
    ),
    "Marijke_Veldkamp_review.txt": (
        "A strong year. The salary rises to £43,875 in April.\n",
        "strong year|£43,875",
        "",
    ),
}  # fmt: skip
