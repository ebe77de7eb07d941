package account

import (
	"strings"
	"testing"
)

var savedTables = map[string]string{
	"clean":      "first,last,password\nAnn,Lée,\"a,b\"\n",
	"no header":  "Ann,Lée,\"a,b\"",
	"empty rows": "\n,,\nAnn,Lée,\"a,b\"",
	"Excel":      "\ufeffsep=;\r\nFirst Name;Last Name;Password;\r\n;;;\r\nAnn;Lée;a,b;\r\n",
	"titled":     "New users, 2027\n\nemail\tPASSWORD\tlast_name\tfirst_name\n\ta,b\tLée\tAnn\n\n",
	"typed":      "first, last, password\n Ann , Lée , \"a,b\"\nfirst, last, password\n",
	"Macintosh":  "first,last,password\rAnn,Lée,\"a,b\"\r",
	"UTF-16 BOM": "\xff\xfeA\x00n\x00n\x00;\x00L\x00\xe9\x00e\x00;\x00a\x00,\x00b\x00",
}

func TestReadCSVAsPeopleSaveIt(t *testing.T) {
	for name, text := range savedTables {
		rows, err := ReadCSV(strings.NewReader(text))
		if err != nil || len(rows) != 1 || rows[0].Application != (Application{First: "Ann", Last: "Lée", Password: "a,b"}) {
			t.Errorf("%s: %v, %v", name, rows, err)
		}
	}
}

func TestReadCSVNamesTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                    "no header",
		"Vorname;Nachname;Passwort\nA;B;c":    "no header",
		"Prénom;Nom;Mot de passe\nA;B;c":      "no header",
		"Nombre,Apellido,Contraseña\nA,B,c":   "no header",
		"Cognome,Nome,Password\nA,B,c":        "no header",
		"Voornaam;Achternaam;Wachtwoord":      "no header",
		"Имя;Фамилия;Пароль\nA;B;c":           "no header",
		"first,last,password\n":               "no users",
		"first,last,password\nAnn,L\xe9e,x":   "UTF-8",
		"x\nfirst,last,password\nAnn,Lee,a,b": "line 3 has more than 3",
		"x\nfirst,last,password\nAnn,Lee,\"a": "line 3",
	} {
		if _, err := ReadCSV(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func FuzzReadCSV(f *testing.F) {
	for _, text := range savedTables {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if rows, err := ReadCSV(strings.NewReader(text)); err == nil && (len(rows) == 0 || rows[0].Line < 1) {
			t.Errorf("read %v", rows)
		}
	})
}
