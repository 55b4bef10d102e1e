# ruff: noqa: E501
"""Laws from outside the Feynman lists, to see how the extended operators fare elsewhere."""

from search.symbolic.equation import Equation, parse_equation

# Each line: name | formula | declarations, separated by semicolons.
_FIRST_SET = """
van der Waals | p = R*T/(V - b) - a/V^2 | R [J/mol/K] 8.314; T [K] 250..500; V [L/mol] 0.2..2; b [L/mol] 0.02..0.08; a [Pa*m^6/mol^2] 0.1..0.6
Michaelis-Menten, inhibited | v = Vm*S/(Km*(1 + I/Ki) + S) | Vm [mol/s] 1..5; S [mol/L] 0.1..5; Km [mol/L] 0.5..3; I [mol/L] 0.1..2; Ki [mol/L] 0.5..3
Hill | f = L^n/(K^n + L^n) | L [1] 0.5..4; K [1] 1..3; n [1] 1..3
Arrhenius | k = A*exp(-Ea/(R*T)) | A [1/s] 1e8..1e9; Ea [kJ/mol] 20..60; R [J/mol/K] 8.314; T [K] 280..600
Nernst | E = E0 - R*T/(z*F)*log(Q) | E0 [V] 0.1..1.2; R [J/mol/K] 8.314; T [K] 270..370; z [1] 1..3; F [C/mol] 96485; Q [1] 0.01..50
Clausius-Clapeyron | p = p0*exp(-H/R*(1/T - 1/T0)) | p0 [kPa] 50..150; H [kJ/mol] 20..45; R [J/mol/K] 8.314; T [K] 300..400; T0 [K] 320..380
Butler-Volmer | j = j0*(exp(a*f*u) - exp(-(1 - a)*f*u)) | j0 [A/m^2] 1..5; a [1] 0.3..0.7; f [1/V] 30..40; u [V] 0.01..0.1
BET isotherm | v = vm*c*x/((1 - x)*(1 - x + c*x)) | vm [m^3] 1..5; c [1] 5..50; x [1] 0.05..0.5
logistic growth | N = K/(1 + (K/N0 - 1)*exp(-r*t)) | K [1] 50..100; N0 [1] 1..10; r [1/s] 0.2..1; t [s] 0..8
Gompertz growth | N = K*exp(-b*exp(-c*t)) | K [kg] 1..5; b [1] 1..4; c [1/s] 0.2..1; t [s] 0..5
rocket | dv = ve*log(m0/mf) - g*t | ve [m/s] 2000..4500; m0 [kg] 5000..9000; mf [kg] 500..2000; g [m/s^2] 1..10; t [s] 30..200
vis-viva | v = sqrt(G*M*(2/r - 1/a)) | G [m^3/kg/s^2] 6.674e-11; M [kg] 1e24..9e24; r [km] 7000..12000; a [km] 9000..30000
projectile | y = x*tan(th) - g*x^2/(2*v^2*cos(th)^2) | x [m] 1..20; th [1] 0.2..1.2; g [m/s^2] 3..10; v [m/s] 10..30
falling with drag | v = sqrt(m*g/k)*tanh(t*sqrt(g*k/m)) | m [kg] 1..5; g [m/s^2] 3..10; k [kg/m] 0.1..1; t [s] 0.1..2
damped oscillator | x = A*exp(-g*t)*cos(w*t) | A [m] 1..5; g [1/s] 0.1..0.6; t [s] 0..4; w [1/s] 1..4
driven oscillator | A = F/sqrt(m^2*(w0^2 - w^2)^2 + b^2*w^2) | F [N] 1..5; m [kg] 1..3; w0 [1/s] 1..3; w [1/s] 1..4; b [kg/s] 0.5..2
RLC impedance | Z = sqrt(R^2 + (w*L - 1/(w*C))^2) | R [ohm] 10..100; w [1/s] 500..3000; L [mH] 10..80; C [uF] 5..50
charging capacitor | V = V0*(1 - exp(-t/(R*C))) | V0 [V] 1..12; t [ms] 1..50; R [kohm] 1..10; C [uF] 1..10
coaxial capacitance | C = 2*pi*e*L/log(b/a) | e [F/m] 1e-11..5e-11; L [m] 1..5; b [mm] 3..8; a [mm] 0.5..2
loop on axis | B = mu*I*R^2/(2*(R^2 + z^2)^1.5) | mu [H/m] 1.2566e-6; I [A] 1..5; R [m] 0.1..0.5; z [m] 0.05..1
water waves | w = sqrt((g*k + s*k^3/rho)*tanh(k*h)) | g [m/s^2] 5..10; k [1/m] 50..500; s [N/m] 0.02..0.08; rho [kg/m^3] 700..1200; h [mm] 1..10
Ergun | dp = 150*mu*L*(1 - e)^2*v/(d^2*e^3) + 1.75*L*rho*(1 - e)*v^2/(d*e^3) | mu [Pa*s] 0.001..0.01; L [m] 0.5..2; e [1] 0.3..0.6; v [m/s] 0.01..0.2; d [mm] 1..8; rho [kg/m^3] 800..1200
Dittus-Boelter | h = 0.023*k/D*(rho*v*D/mu)^0.8*Pr^0.4 | k [W/m/K] 0.1..0.7; D [m] 0.01..0.1; rho [kg/m^3] 800..1200; v [m/s] 1..5; mu [Pa*s] 0.001..0.005; Pr [1] 1..10
Stokes settling | v = 2*(rp - rf)*g*r^2/(9*mu) | rp [kg/m^3] 2000..5000; rf [kg/m^3] 800..1200; g [m/s^2] 9.81; r [um] 5..50; mu [Pa*s] 0.001..0.01
isentropic flow | p = p0*(1 + (g - 1)/2*M^2)^(-g/(g - 1)) | p0 [kPa] 100..500; g [1] 1.2..1.67; M [1] 0.2..2
log-mean temperature | Q = U*A*(T1 - T2)/log(T1/T2) | U [W/m^2/K] 100..900; A [m^2] 1..5; T1 [K] 30..80; T2 [K] 5..25
radiating plates | q = s*(T1^4 - T2^4)/(1/e1 + 1/e2 - 1) | s [W/m^2/K^4] 5.67e-8; T1 [K] 500..900; T2 [K] 280..450; e1 [1] 0.2..0.9; e2 [1] 0.2..0.9
Lennard-Jones | U = 4*e*((s/r)^12 - (s/r)^6) | e [eV] 0.01..0.1; s [nm] 0.3..0.34; r [nm] 0.32..0.6
Morse | U = D*(1 - exp(-a*(r - r0)))^2 | D [eV] 1..5; a [1/nm] 10..20; r [nm] 0.09..0.3; r0 [nm] 0.1..0.15
Maxwell speeds | f = 4*pi*(m/(2*pi*k*T))^1.5*v^2*exp(-m*v^2/(2*k*T)) | m [kg] 2e-26..6e-26; k [J/K] 1.380649e-23; T [K] 200..600; v [m/s] 100..1000
Fermi-Dirac | f = 1/(exp((E - mu)/(k*T)) + 1) | E [eV] 0.9..1.2; mu [eV] 1..1.1; k [J/K] 1.380649e-23; T [K] 300..900
Einstein solid | C = 3*N*k*(TE/T)^2*exp(TE/T)/(exp(TE/T) - 1)^2 | N [1] 1..5; k [J/K] 1..2; TE [K] 150..400; T [K] 80..500
lens maker | P = (n - 1)*(1/R1 - 1/R2 + (n - 1)*d/(n*R1*R2)) | n [1] 1.3..1.9; R1 [m] 0.1..0.3; R2 [m] 0.4..0.9; d [m] 0.005..0.05
Fabry-Perot | T = 1/(1 + F*sin(2*pi*d/lam)^2) | F [1] 1..10; d [um] 0.2..1; lam [um] 0.6..1.2
Gaussian beam | w = w0*sqrt(1 + (lam*z/(pi*w0^2))^2) | w0 [mm] 0.3..1; lam [nm] 400..1500; z [m] 0.2..4
cantilever | y = q*x^2*(6*L^2 - 4*L*x + x^2)/(24*E*I) | q [N/m] 100..900; x [m] 0.2..2; L [m] 2..4; E [GPa] 50..200; I [m^4] 1e-6..9e-6
von Mises | s = sqrt(sx^2 - sx*sy + sy^2 + 3*t^2) | sx [MPa] -100..200; sy [MPa] -100..200; t [MPa] 10..90
Bateman | N = N0*a/(b - a)*(exp(-a*t) - exp(-b*t)) | N0 [mol] 1..5; a [1/s] 0.1..0.5; b [1/s] 0.7..2; t [s] 0.2..5
NFW mass | M = 4*pi*rho*Rs^3*(log(1 + r/Rs) - r/(r + Rs)) | rho [kg/m^3] 1..5; Rs [m] 1..3; r [m] 1..9
annuity | P = L*r/(1 - (1 + r)^(-n)) | L [1] 1000..9000; r [1] 0.01..0.1; n [1] 5..30
"""
_SECOND_SET = """
Redlich-Kwong | p = R*T/(V - b) - a/(sqrt(T)*V*(V + b)) | R [J/mol/K] 8.314; T [K] 250..500; V [L/mol] 0.2..2; b [L/mol] 0.02..0.08; a [Pa*m^6*K^0.5/mol^2] 2..9
Eyring | k = kB*T/h*exp(S/R - H/(R*T)) | kB [J/K] 1.380649e-23; h [J*s] 6.62607e-34; R [J/mol/K] 8.314; T [K] 280..400; S [J/mol/K] -30..10; H [kJ/mol] 40..60
Henderson-Hasselbalch | pH = pKa + log10(A/HA) | pKa [1] 3..9; A [mol/L] 0.01..1; HA [mol/L] 0.01..1
weak acid | H = (sqrt(K^2 + 4*K*c) - K)/2 | K [mol/L] 0.001..0.05; c [mol/L] 0.01..1
Debye-Hueckel | lg = -A*z^2*sqrt(I)/(1 + B*a*sqrt(I)) | A [1] 0.4..0.6; z [1] 1..3; I [1] 0.001..0.3; B [1/nm] 3..3.5; a [nm] 0.3..0.9
Haldane growth | mu = mm*S/(Ks + S + S^2/Ki) | mm [1/h] 0.2..1; S [g/L] 0.1..10; Ks [g/L] 0.2..2; Ki [g/L] 2..20
Goldman | V = R*T/F*log((Ko + p*No)/(Ki + p*Ni)) | R [J/mol/K] 8.314; F [C/mol] 96485; T [K] 280..315; Ko [mmol/L] 3..10; No [mmol/L] 120..160; Ki [mmol/L] 120..160; Ni [mmol/L] 5..20; p [1] 0.01..0.2
von Bertalanffy | W = Wm*(1 - exp(-k*(t - t0)))^3 | Wm [kg] 1..9; k [1/year] 0.1..0.6; t [year] 1..10; t0 [year] 0.1..0.8
Newton cooling | T = Te + (T0 - Te)*exp(-h*A*t/C) | Te [K] 270..300; T0 [K] 330..400; h [W/m^2/K] 5..25; A [m^2] 0.1..1; t [s] 10..600; C [J/K] 1000..5000
fin efficiency | e = tanh(L*sqrt(2*h/(k*w)))/(L*sqrt(2*h/(k*w))) | L [m] 0.02..0.2; h [W/m^2/K] 10..100; k [W/m/K] 50..400; w [mm] 1..4
insulated pipe | q = 2*pi*L*dT/(log(r2/r1)/k + 1/(h*r2)) | L [m] 1..9; dT [K] 10..90; r2 [m] 0.06..0.15; r1 [m] 0.02..0.05; k [W/m/K] 0.03..0.3; h [W/m^2/K] 5..25
Otto cycle | eta = 1 - r^(1 - g) | r [1] 5..12; g [1] 1.2..1.67
Sutherland | mu = m0*(T/T0)^1.5*(T0 + S)/(T + S) | m0 [Pa*s] 1e-5..2e-5; T [K] 200..1000; T0 [K] 270..300; S [K] 70..240
hydraulic jump | h2 = h1/2*(sqrt(1 + 8*v^2/(g*h1)) - 1) | h1 [m] 0.1..1; v [m/s] 4..12; g [m/s^2] 9.81
venturi | Q = A1*A2*sqrt(2*dp/(rho*(A1^2 - A2^2))) | A1 [m^2] 0.05..0.1; A2 [m^2] 0.01..0.04; dp [kPa] 1..50; rho [kg/m^3] 700..1200
normal shock | M2 = sqrt((2 + (g - 1)*M^2)/(2*g*M^2 - g + 1)) | g [1] 1.2..1.67; M [1] 1.2..5
Haaland | f = 1/(1.8*log10((e/(3.7*D))^1.11 + 6.9/Re))^2 | e [mm] 0.01..1; D [m] 0.05..0.5; Re [1] 1e4..1e6
barometric with lapse | p = p0*(1 - L*h/T0)^(g/(R*L)) | p0 [kPa] 95..105; L [K/km] 4..9; h [km] 0.5..11; T0 [K] 270..310; g [m/s^2] 9.81; R [J/kg/K] 287
principal stress | s = (sx + sy)/2 + sqrt(((sx - sy)/2)^2 + t^2) | sx [MPa] -100..200; sy [MPa] -100..200; t [MPa] 10..90
thick cylinder | s = p*a^2/(b^2 - a^2)*(1 + b^2/r^2) | p [MPa] 1..50; a [m] 0.1..0.2; b [m] 0.4..0.6; r [m] 0.2..0.4
Hertz contact | F = 4/3*E*sqrt(R1*R2/(R1 + R2))*d^1.5 | E [GPa] 10..200; R1 [mm] 5..50; R2 [mm] 5..50; d [um] 1..50
catenary | y = H/w*(cosh(w*x/H) - 1) | H [N] 100..500; w [N/m] 2..10; x [m] 5..50
banked curve | v = sqrt(r*g*(tan(th) + mu)/(1 - mu*tan(th))) | r [m] 20..200; g [m/s^2] 9.81; th [1] 0.05..0.6; mu [1] 0.1..0.8
Hohmann burn | dv = sqrt(mu/r1)*(sqrt(2*r2/(r1 + r2)) - 1) | mu [km^3/s^2] 1e5..5e5; r1 [km] 6500..9000; r2 [km] 12000..45000
Jeans mass | M = (5*k*T/(G*m))^1.5*sqrt(3/(4*pi*rho)) | k [J/K] 1.380649e-23; G [m^3/kg/s^2] 6.674e-11; T [K] 10..100; m [kg] 2e-27..5e-27; rho [kg/m^3] 1e-18..1e-16
Yukawa | V = -g*exp(-r/a)/r | g [J*m] 1..5; r [m] 0.2..5; a [m] 1..3
Breit-Wigner | s = s0*G^2/(4*(E - E0)^2 + G^2) | s0 [m^2] 1..5; G [eV] 0.5..2; E [eV] 1..6; E0 [eV] 3..4
Fresnel reflection | R = ((n1*cos(a) - n2*cos(b))/(n1*cos(a) + n2*cos(b)))^2 | n1 [1] 1..1.3; n2 [1] 1.5..2.4; a [1] 0.3..1.2; b [1] 0.1..0.6
Sellmeier | n = sqrt(1 + B*lam^2/(lam^2 - C)) | B [1] 0.8..1.5; lam [um] 0.4..1.5; C [um^2] 0.005..0.05
MOSFET | I = k*((Vg - Vt)*Vd - Vd^2/2)*(1 + lam*Vd) | k [A/V^2] 0.001..0.01; Vg [V] 2..5; Vt [V] 0.4..1; Vd [V] 0.1..1; lam [1/V] 0.01..0.2
Shannon capacity | C = B*log2(1 + P/(N*B)) | B [MHz] 1..20; P [W] 1e-9..1e-7; N [W/Hz] 1e-16..1e-15
diffusing pulse | c = M/sqrt(4*pi*D*t)*exp(-(x - v*t)^2/(4*D*t)) | M [kg/m^2] 1..5; D [m^2/s] 0.5..2; t [s] 1..3; x [m] 0.5..4; v [m/s] 0.2..1
"""
# Written after the operators were final. Changing the search for one of these would spoil the set.
_UNSEEN_SET = """
Poiseuille | Q = pi*(p1 - p2)*r^4/(8*mu*L) | p1 [kPa] 150..300; p2 [kPa] 90..120; r [mm] 1..5; mu [Pa*s] 0.001..0.01; L [m] 1..5
capillary rise | h = 2*s*cos(th)/(rho*g*r) | s [N/m] 0.02..0.08; th [1] 0.1..1.3; rho [kg/m^3] 700..1300; g [m/s^2] 9.81; r [mm] 0.1..1
Bernoulli speed | v = sqrt(v0^2 + 2*g*h + 2*dp/rho) | v0 [m/s] 1..5; g [m/s^2] 9.81; h [m] 0.5..5; dp [kPa] 1..30; rho [kg/m^3] 700..1300
Atwood machine | a = g*(m1 - m2)/(m1 + m2 + I/R^2) | g [m/s^2] 2..10; m1 [kg] 3..6; m2 [kg] 1..3; I [kg*m^2] 0.01..0.1; R [m] 0.1..0.3
sliding block | v = sqrt(2*g*L*(sin(th) - mu*cos(th))) | g [m/s^2] 2..10; L [m] 1..5; th [1] 0.5..1.2; mu [1] 0.05..0.4
physical pendulum | T = 2*pi*sqrt((I + m*d^2)/(m*g*d)) | I [kg*m^2] 0.1..1; m [kg] 1..5; d [m] 0.2..1; g [m/s^2] 2..10
elastic collision | u = ((m1 - m2)*v1 + 2*m2*v2)/(m1 + m2) | m1 [kg] 1..5; m2 [kg] 1..5; v1 [m/s] 1..5; v2 [m/s] -5..-1
capstan | T = T0*exp(mu*th) | T0 [N] 10..90; mu [1] 0.1..0.5; th [1] 1..6
linear drag range | x = m*v/b*(1 - exp(-b*t/m)) | m [kg] 1..5; v [m/s] 5..30; b [kg/s] 0.2..2; t [s] 0.5..6
Hill sphere | r = a*(1 - e)*(m/(3*M))^(1/3) | a [au] 0.5..5; e [1] 0.01..0.3; m [kg] 1e24..9e25; M [kg] 1e30..3e30
planet temperature | T = Ts*sqrt(R/(2*a))*(1 - A)^0.25 | Ts [K] 3000..7000; R [km] 4e5..9e5; a [au] 0.5..3; A [1] 0.1..0.7
gravitational redshift | z = 1/sqrt(1 - 2*G*M/(r*c^2)) - 1 | G [m^3/kg/s^2] 6.674e-11; M [kg] 2e30..4e30; r [km] 10..30; c [m/s] 299792458
Plummer density | rho = 3*M/(4*pi*a^3)*(1 + r^2/a^2)^(-2.5) | M [kg] 1..5; a [m] 1..3; r [m] 0.2..4
Rydberg | k = R*Z^2*(1/n1^2 - 1/n2^2) | R [1/m] 1.097e7; Z [1] 1..4; n1 [1] 1..2; n2 [1] 3..7
Richardson | J = A*T^2*exp(-W/(k*T)) | A [A/m^2/K^2] 5e5..1.2e6; T [K] 1800..2600; W [eV] 2..3; k [J/K] 1.380649e-23
tunnelling | P = exp(-2*L*sqrt(2*m*(U - E))/hb) | L [nm] 0.05..0.3; m [kg] 9.109e-31; U [eV] 3..5; E [eV] 0.5..2.5; hb [J*s] 1.0546e-34
built-in voltage | V = k*T/q*log(Na*Nd/ni^2) | k [J/K] 1.380649e-23; T [K] 250..400; q [C] 1.602e-19; Na [1/cm^3] 1e15..1e17; Nd [1/cm^3] 1e15..1e17; ni [1/cm^3] 1e9..1e11
Wheatstone bridge | V = Vs*(R2/(R1 + R2) - R4/(R3 + R4)) | Vs [V] 1..12; R1 [ohm] 50..200; R2 [ohm] 50..200; R3 [ohm] 50..200; R4 [ohm] 50..200
load power | P = V^2*R/(R + r)^2 | V [V] 1..12; R [ohm] 1..20; r [ohm] 1..8
RC phase | ph = arctan(w*R*C) | w [1/s] 100..3000; R [kohm] 0.5..5; C [uF] 0.1..1
charged disc | E = s/(2*e)*(1 - z/sqrt(z^2 + R^2)) | s [C/m^2] 1e-9..9e-9; e [F/m] 8.854e-12; z [m] 0.1..1; R [m] 0.2..1
two-wire line | L = mu/pi*arccosh(D/d) | mu [H/m] 1e-6..3e-6; D [mm] 5..20; d [mm] 1..3
Carnot heat pump | W = Q*(Th - Tc)/Th | Q [kJ] 1..9; Th [K] 300..350; Tc [K] 250..290
adiabatic work | W = p*V/(g - 1)*(1 - (V/V2)^(g - 1)) | p [kPa] 100..500; V [L] 1..3; V2 [L] 4..9; g [1] 1.2..1.67
entropy of mixing | S = -n*R*(x*log(x) + (1 - x)*log(1 - x)) | n [mol] 1..5; R [J/mol/K] 8.314; x [1] 0.05..0.95
thermistor | T = 1/(1/T0 + log(R/R0)/B) | T0 [K] 290..305; R [kohm] 1..50; R0 [kohm] 5..15; B [K] 3000..4500
second-order kinetics | c = c0/(1 + k*c0*t) | c0 [mol/L] 0.1..2; k [L/mol/s] 0.1..1; t [s] 0..20
van Deemter | H = A + B/u + C*u | A [mm] 0.1..1; B [mm^2/s] 1..9; u [mm/s] 1..10; C [s] 0.01..0.1
Thiem well | Q = 2*pi*T*(h2 - h1)/log(r2/r1) | T [m^2/s] 0.001..0.01; h2 [m] 20..30; h1 [m] 10..18; r2 [m] 50..200; r1 [m] 1..10
Manning channel | Q = b*y*(b*y/(b + 2*y))^(2/3)*sqrt(S)/n | b [m] 1..6; y [m] 0.3..2; S [1] 0.001..0.01; n [s/m^(1/3)] 0.01..0.04
"""
SETS = {"first": _FIRST_SET, "second": _SECOND_SET, "unseen": _UNSEEN_SET}


def laws(which: str) -> list[Equation]:
    rows = [[cell.strip() for cell in line.split("|")] for line in SETS[which].strip().splitlines()]
    return [parse_equation(name, formula, variables.split(";")) for name, formula, variables in rows]
