import java.io.File;
import org.semanticweb.HermiT.Configuration;
import org.semanticweb.HermiT.Reasoner;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.model.OWLClass;
import org.semanticweb.owlapi.model.OWLNamedIndividual;
import org.semanticweb.owlapi.model.OWLObjectProperty;
import org.semanticweb.owlapi.model.OWLOntology;

/** Prints whether HermiT finds a graph consistent, and then every edge, class membership and sameAs that holds in it. */
public class Entailed {
    public static void main(String[] files) throws Exception {
        OWLOntology graph = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(files[0]));
        Configuration configuration = new Configuration();
        configuration.ignoreUnsupportedDatatypes = true; // xsd:date is not among OWL 2's
        Reasoner reasoner = new Reasoner(configuration, graph);
        System.out.println(reasoner.isConsistent() ? "consistent" : "inconsistent");
        if (!reasoner.isConsistent()) {
            return;
        }
        for (OWLObjectProperty property : graph.getObjectPropertiesInSignature()) {
            reasoner.getObjectPropertyInstances(property).forEach((source, targets) -> {
                for (OWLNamedIndividual target : targets) {
                    System.out.println(source.getIRI() + " " + property.getIRI() + " " + target.getIRI());
                }
            });
        }
        for (OWLNamedIndividual thing : graph.getIndividualsInSignature()) {
            for (OWLClass kind : reasoner.getTypes(thing, false).getFlattened()) {
                System.out.println(thing.getIRI() + " http://www.w3.org/1999/02/22-rdf-syntax-ns#type " + kind.getIRI());
            }
            for (OWLNamedIndividual same : reasoner.getSameIndividuals(thing).getEntitiesMinus(thing)) {
                System.out.println(thing.getIRI() + " http://www.w3.org/2002/07/owl#sameAs " + same.getIRI());
            }
        }
    }
}
